// --trace and --replay.
#pragma once

#include "cli/run_options.hpp"

namespace weir::cli {

// Declare them after the others: a replay takes from the recorded run whatever was not given, its mode
// included if the command `has_mode`.
void add_trace_and_replay(Command& command, RunOptions& run, bool has_mode);

// Refuses what they cannot be combined with.
void check_recording_options(const RunOptions& run);

// The run whose --out this was, with its recorded compute if it had any.
RunOptions recorded_run(const std::filesystem::path& folder);

}  // namespace weir::cli
