// Collectives on a circulant graph, in which every member has its peers at the same distances.
// Source: Träff, 2024, here for any radix.
//
// Cost: ceil(log_k P) rounds of up to k - 1 messages, and P - 1 blocks in all, for any P.
#pragma once

#include "host-lib/algorithms/task.hpp"

namespace weir::host {

// A range that wraps round the end of the vector has two parts. Up to this length, a copy that joins them
// costs less than a second message to each peer.
inline constexpr Size longest_joined = 4 << 10;

// Reorders operands, so the operator must commute.
void circulant_reduce_scatter(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                              const Region& in, const Region& own);

// Each member's block is in `whole` already.
void circulant_allgather(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                         const Region& whole);

}  // namespace weir::host
