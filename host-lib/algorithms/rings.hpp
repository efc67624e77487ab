// Rings, which need only the links between neighbours.
//
// Cost: P - 1 steps of one block. A k-ring has rings of k consecutive members, and a ring across those for
// each place in them: about k + P / k steps for the same bytes. Source: Wilkins et al., Cluster 2023.
#pragma once

#include "host-lib/algorithms/task.hpp"

namespace weir::host {

// Reorders operands, so the operator must commute.
void ring_reduce_scatter(Builder& builder, const Team& team, const Blocks& blocks, const Region& in,
                         const Region& own);

// In both, each member's block is in `whole` already.
void ring_allgather(Builder& builder, const Team& team, const Blocks& blocks, const Region& whole);
void k_ring_allgather(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                      const Region& whole);

}  // namespace weir::host
