// Finds the mistakes in a sweep's command before anything runs, with the parser that will read it.
#pragma once

#include "cli/sweep/grid.hpp"

namespace weir::sweep {

// Tries each value once, beside the first of the other variables.
void rehearse(const Grid& grid);

}  // namespace weir::sweep
