#pragma once

#include "rtl-sim/engines/custom_units.hpp"
#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::sim {

// The RTL's twin: each packet leaves each port in the same cycle with the same bytes, for a few steps a
// packet. It takes any shape. `shape` must outlive it, and the payloads that it receives must be complete.
std::unique_ptr<SwitchEngine> make_fast_engine(const hw::Configuration& shape, Ports& outputs,
                                               const CustomUnits& custom = {});

}  // namespace weir::sim
