// weir sweep
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

Action declare_sweep(Command& command);

}  // namespace weir::cli
