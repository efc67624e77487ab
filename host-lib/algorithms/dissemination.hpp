// In round i a member sends to those j k^i after it, for j from 1 to k - 1.
//
// Cost: ceil(log_k P) rounds of up to k - 1 messages. Source: Hensgen, Finkel and Manber, 1988; Hillis and
// Steele, 1986.
#pragma once

#include "host-lib/algorithms/task.hpp"

namespace weir::host {

void dissemination_barrier(Builder& builder, const Team& team, int radix);

// Keeps rank order. In an exclusive scan the first member's output is left alone.
void dissemination_scan(Builder& builder, const Team& team, int radix, bool exclusive, const Region& in,
                        const Region& out);

}  // namespace weir::host
