// The options of `weir run` that say what is loaded into the ranks, and those for debugging them.
#pragma once

#include "cli/run_options.hpp"

namespace weir::cli {

void add_debug_options(Command& command, launch::Job& job);

// Those that depend on each other.
void check_debug_options(const RunOptions& run);

}  // namespace weir::cli
