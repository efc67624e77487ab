// weir report
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

Action declare_report(Command& command);

}  // namespace weir::cli
