// Every block goes straight to the member that needs it.
//
// Cost: P - 1 messages, and each byte crosses the network once.
#pragma once

#include "host-lib/algorithms/task.hpp"

namespace weir::host {

// A region for each member of a team.
using Row = std::vector<Region>;

Row row_of(const Region& whole, const Blocks& blocks);

// In step i a member sends to the one i after it, once all but k - 2 of the earlier steps' blocks have come.
// Long blocks go k - 1 steps at a time. Nothing goes on the network before the step `after`.
void pairwise_alltoall(Builder& builder, const Team& team, int radix, const Row& gives, const Row& takes,
                       StepIndex after = no_step);

// Both keep rank order where it matters. In a scan each member computes the prefixes of one block for all.
void pairwise_reduce_scatter(Builder& builder, const Team& team, const Blocks& blocks, const Region& in,
                             const Region& own);
void pairwise_scan(Builder& builder, const Team& team, bool exclusive, const Region& in, const Region& out);

}  // namespace weir::host
