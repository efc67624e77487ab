// weir hw export
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

Action declare_export(Command& command);

}  // namespace weir::cli
