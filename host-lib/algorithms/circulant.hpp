// Collectives on a circulant graph, in which every member has its peers at the same distances.
// Source: Träff, 2024, here for any radix.
//
// Cost: ceil(log_k P) rounds of up to k - 1 messages, and P - 1 blocks in all, for any P.
#pragma once

#include "host-lib/algorithms/task.hpp"

namespace weir::host {

// Reorders operands, so the operator must commute.
void circulant_reduce_scatter(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                              const Region& in, const Region& own);

// Each member's block is in `whole` already.
void circulant_allgather(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                         const Region& whole);

}  // namespace weir::host
