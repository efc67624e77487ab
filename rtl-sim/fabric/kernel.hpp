// SystemC's kernel, for whoever steps a fabric through time.
#pragma once

#include "driver/abi/units.hpp"

namespace weir::sim {

// The kernel's present time.
Picoseconds simulated_time();

// When a device next has work, or abi::never.
Picoseconds next_device_work();

// Runs all that falls before `time`. Throws RunError with the message of whatever a device throws.
void run_devices_until(Picoseconds time);

}  // namespace weir::sim
