#pragma once

#include <stdexcept>

#include "rtl-sim/engines/custom_units.hpp"
#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::sim {

// Names the switch, port, cycle and packet of the first difference.
class EnginesDiffer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Gives the fast engine and the RTL the same inputs, passes on the fast engine's outputs, and throws
// EnginesDiffer unless the RTL's packets and credits leave in the same cycles with the same bits.
std::unique_ptr<SwitchEngine> make_check_engine(const SwitchModel& rtl, std::string switch_name,
                                                Ports& outputs, const CustomUnits& custom = {});

}  // namespace weir::sim
