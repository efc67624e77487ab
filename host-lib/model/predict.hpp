// The time that a method will take, from a common start to the last member's finish.
#pragma once

#include "host-lib/model/flat_times.hpp"

namespace weir::host {

Load load_of(const Problem& problem);

// In nanoseconds. Where the lengths are private, the blocks are taken to be even, with `bytes` in all.
double predict(const Costs& costs, const Placement& placement, const Load& load, const Method& method);

}  // namespace weir::host
