// weir info
#pragma once

#include "cli/options.hpp"

namespace weir::cli {

int execute(const InfoOptions& options);

}  // namespace weir::cli
