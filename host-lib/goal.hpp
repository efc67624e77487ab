// Schedules as GOAL, the text that `weir traffic` and LogGOPSim run.
#pragma once

#include <ostream>

#include "host-lib/method.hpp"
#include "host-lib/model/costs.hpp"

namespace weir::host {

// Of all members. Local steps become `calc`s at the machine's costs. The method must be one of Weir's own on
// the hosts; where lengths are private, the blocks are even.
void write_goal(std::ostream& out, const Costs& costs, const Placement& placement, const Problem& problem,
                Method method);

// The problem as one member has it when the blocks of a gatherv, scatterv or alltoallv are even.
Problem with_even_blocks(Problem problem, int members, int self);

}  // namespace weir::host
