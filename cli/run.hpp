// weir run
#pragma once

#include "cli/results_folder.hpp"
#include "cli/summary.hpp"

namespace weir::cli {

// Runs the job with a progress line. The summary refers to both arguments.
Summary simulate(const RunOptions& options, const Machine& machine);

// Prints the summary and keeps it.
void report(const Summary& summary, const ResultsFolder& results);

// Returns the program's exit status.
int execute(const RunOptions& options);

}  // namespace weir::cli
