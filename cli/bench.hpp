// weir bench
#pragma once

#include "cli/options.hpp"

namespace weir::cli {

// Returns 0 if every size was measured and every result was right.
int execute(const BenchOptions& options);

}  // namespace weir::cli
