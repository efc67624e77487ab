// What a rank's process executes: the program, or a wrapper or the debugger in front of it.
#pragma once

#include "cli/launch/environment.hpp"
#include "cli/launch/job.hpp"

namespace weir::launch {

// The debugger is no part of the simulation, so what would put it there moves from `environment` to its
// arguments, for the program alone.
std::vector<std::string> rank_command(const Job& job, Rank rank, Environment& environment);

}  // namespace weir::launch
