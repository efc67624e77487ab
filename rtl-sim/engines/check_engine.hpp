#pragma once

#include "rtl-sim/engines/comparison.hpp"
#include "rtl-sim/engines/custom_units.hpp"

namespace weir::sim {

// Gives the fast engine and the RTL the same inputs, passes on the fast engine's outputs, and throws
// EnginesDiffer unless the RTL's packets and credits leave in the same cycles with the same bits.
std::unique_ptr<SwitchEngine> make_check_engine(const SwitchModel& rtl, std::string switch_name,
                                                Ports& outputs, const CustomUnits& custom = {});

}  // namespace weir::sim
