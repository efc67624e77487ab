// The end of a run in which a rank is under a debugger.
#pragma once

#include "cli/launch/processes.hpp"

namespace weir::launch {

// Prints `cause`, stops the rank's program where it is, and waits until the user has left the debugger. It
// does nothing if the debugger is gone.
void hand_over_to_debugger(Rank rank, const std::string& cause, const sim::Channel& channel,
                           Processes& processes, Signals& signals);

}  // namespace weir::launch
