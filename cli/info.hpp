// weir info
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

Action declare_info(Command& command);

}  // namespace weir::cli
