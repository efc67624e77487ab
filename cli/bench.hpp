// weir bench
#pragma once

#include "cli/command.hpp"

namespace weir::cli {

// The action returns 0 if every size was measured and every result was right.
Action declare_bench(Command& command);

}  // namespace weir::cli
