// weir traffic
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

Action declare_traffic(Command& command);

}  // namespace weir::cli
