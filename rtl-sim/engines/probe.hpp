// Part of rtl_engine.cpp. It writes waves in a model that is built with tracing, and is nothing in any other.
#pragma once

#include <Vweir_switch.h>

#include "rtl-sim/engines/wave_file.hpp"

#if VM_TRACE
#include <verilated_fst_c.h>

extern "C" {
[[gnu::visibility("default"), gnu::used]] inline weir::sim::WaveFile weir_switch_waves;
}

namespace weir::sim {

class Probe {
 public:
  explicit Probe(Vweir_switch& rtl) : rtl_(rtl) {
    constexpr int all_levels = 99;
    rtl.contextp()->traceEverOn(true);
    rtl.trace(&writer_, all_levels);
    writer_.open(file_.path.c_str());
  }

  // The first cycle from `now` on that must be clocked even if the switch is idle: the window's ends, and the
  // one that shows the pins at rest.
  [[nodiscard]] Cycle next_cycle(Cycle now) const {
    if (now <= file_.first) return file_.first;
    if (now > file_.last) return never;
    return was_stirring_ ? now : file_.last;
  }

  // The cycle's inputs are driven, and the clock is still high from the edge that began it.
  void show(Cycle cycle) {
    if (cycle < file_.first || cycle > file_.last) return;
    was_stirring_ =
        rtl_.idle_o == 0 || (rtl_.rx_valid_i | rtl_.credit_valid_i | rtl_.write_valid_i | rtl_.tick_i) != 0;
    const auto start = static_cast<std::uint64_t>((cycle * file_.cycle).count());
    rtl_.eval();
    writer_.dump(start);
    rtl_.clk_i = 0;
    rtl_.eval();
    writer_.dump(start + static_cast<std::uint64_t>(file_.cycle.count() / 2));
  }

 private:
  const WaveFile file_ = weir_switch_waves;
  Vweir_switch& rtl_;
  VerilatedFstC writer_;
  bool was_stirring_ = false;
};

}  // namespace weir::sim

#else

namespace weir::sim {

struct Probe {
  explicit Probe(Vweir_switch& /*rtl*/) {}
  [[nodiscard]] Cycle next_cycle(Cycle /*now*/) const { return never; }
  void show(Cycle /*cycle*/) {}
};

}  // namespace weir::sim

#endif
