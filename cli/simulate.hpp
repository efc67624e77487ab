// One run of a program, and what is kept of it.
#pragma once

#include "cli/results_folder.hpp"
#include "cli/summary.hpp"

namespace weir::cli {

// What `weir run` records and replays, and its options for debugging.
void add_recording_options(Command& command, RunOptions& run);

// Runs the job with a progress line. The summary refers to both arguments.
Summary simulate(const RunOptions& options, const Machine& machine);

// Keeps the summary, and the profile that goes with it.
void keep(const Summary& summary, const ResultsFolder& results);

// Prints the summary too.
void report(const Summary& summary, const ResultsFolder& results);

// Both, on the options' machine. Returns the program's exit status.
int simulate_and_report(const RunOptions& options);

}  // namespace weir::cli
