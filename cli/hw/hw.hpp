// weir hw
#pragma once

#include "cli/command.hpp"
#include "rtl-sim/design/design.hpp"

namespace weir::cli {

std::span<const Verb> hw_verbs();

// The positional argument CONFIG. Without it, `design` is the standard switch.
void add_design_argument(Command& command, design::Design& design);

}  // namespace weir::cli
