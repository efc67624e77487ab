#include "rtl-sim/fabric/kernel.hpp"

#include <systemc>

#include "driver/abi/notices.hpp"
#include "rtl-sim/fabric/run_error.hpp"

// SystemC's library names this, for a main() of its own that Weir does not use.
extern "C" [[gnu::weak]] int sc_main(int /*argc*/, char** /*argv*/) { return 1; }

namespace weir::sim {

// SystemC's default resolution is our unit, the picosecond.
Picoseconds simulated_time() { return Picoseconds(sc_core::sc_time_stamp().value()); }

Picoseconds next_device_work() {
  if (!sc_core::sc_pending_activity()) return abi::never;
  return simulated_time() + Picoseconds(sc_core::sc_time_to_pending_activity().value());
}

void run_devices_until(Picoseconds time) {
  try {
    sc_core::sc_start(sc_core::sc_time::from_value((time - simulated_time()).count()));
  } catch (const sc_core::sc_report& wrapped) {
    throw RunError(wrapped.get_msg());
  }
}

}  // namespace weir::sim
