// weir hw area
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

Action declare_area(Command& command);

}  // namespace weir::cli
