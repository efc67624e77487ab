// weir hw tailor
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

Action declare_tailor(Command& command);

}  // namespace weir::cli
