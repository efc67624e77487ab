// What the ranks' MPI is told about the machine and the mode.
#pragma once

#include "cli/machine.hpp"
#include "host-lib/rules.hpp"

namespace weir::cli {

// Those of the key collectives.rules. Refuses bad ones.
host::Rules rules_of(const Platform& platform);

void add_run_variables(const RunOptions& options, const Machine& machine,
                       std::map<std::string, std::string>& environment);

}  // namespace weir::cli
