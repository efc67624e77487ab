#include "rtl-sim/fabric/alarm.hpp"

#include <systemc>

#include "rtl-sim/fabric/kernel.hpp"

namespace weir::sim {

struct Alarm::Process final : sc_core::sc_module {
  SC_HAS_PROCESS(Process);

  Process(const sc_core::sc_module_name& module_name, Alarm& owner) : sc_module(module_name), alarm(owner) {
    SC_METHOD(ring);
    sensitive << due;
    dont_initialize();
  }

  void ring() { alarm.ring(); }

  Alarm& alarm;
  sc_core::sc_event due;
};

Alarm::Alarm(Picoseconds cycle, std::function<Cycle(Cycle)> action)
    : cycle_(cycle),
      action_(std::move(action)),
      process_(std::make_unique<Process>(sc_core::sc_gen_unique_name("device"), *this)) {}

Alarm::~Alarm() = default;

void Alarm::schedule(Cycle cycle) {
  set_for_ = cycle;
  process_->due.notify(sc_core::sc_time::from_value((cycle * cycle_ - simulated_time()).count()));
}

// While the action runs, later settings do nothing: what it returns covers them.
void Alarm::ring() {
  const Cycle next = action_(set_for_);
  set_for_ = never;
  set(next);
}

}  // namespace weir::sim
