// weir run
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

// The action returns the program's exit status.
Action declare_run(Command& command);

}  // namespace weir::cli
