// Recursive multiplying: ranges of members merge, up to k at a time, and each member hears from one member of
// every other range. Source: Ruefenacht et al., 2017; Wilkins et al., Cluster 2023.
//
// Ranges differ by at most one member, so any count works with no extra round, and rank order is kept.
// Cost: ceil(log_k P) rounds of up to k - 1 messages.
#pragma once

#include "host-lib/algorithms/task.hpp"

namespace weir::host {

// How many ranges merge in each round. The first takes the whole radix, and the others share the rest evenly.
std::vector<int> multiplying_factors(int members, int radix);

// Every member combines the same operands in the same order, so all get the same bits.
void multiplying_allreduce(Builder& builder, const Team& team, int radix, const Region& in,
                           const Region& out);

// Each member's block is in `whole` already.
void multiplying_allgather(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                           const Region& whole);

}  // namespace weir::host
