// weir traffic
#pragma once

#include "cli/options.hpp"

namespace weir::cli {

int execute(const TrafficOptions& options);

}  // namespace weir::cli
