// weir compare
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

Action declare_compare(Command& command);

}  // namespace weir::cli
