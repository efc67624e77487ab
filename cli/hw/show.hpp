// weir hw show
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

Action declare_show(Command& command);

}  // namespace weir::cli
