// What the ranks' MPI is told about the machine and the mode.
#pragma once

#include "cli/machine.hpp"

namespace weir::cli {

void add_run_variables(const RunOptions& options, const Machine& machine,
                       std::map<std::string, std::string>& environment);

}  // namespace weir::cli
