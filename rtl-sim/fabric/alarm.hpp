// A SystemC process that runs in the cycles for which it is set.
#pragma once

#include <functional>
#include <memory>

#include "rtl-sim/engines/packet.hpp"

namespace weir::sim {

class Alarm {
 public:
  // `action` gets the present cycle and returns the next in which it has work, or `never`.
  Alarm(Picoseconds cycle, std::function<Cycle(Cycle)> action);
  ~Alarm();

  // The earliest setting wins.
  void set(Cycle cycle) {
    if (cycle < set_for_) schedule(cycle);
  }

 private:
  struct Process;

  void schedule(Cycle cycle);
  void ring();

  Picoseconds cycle_;
  std::function<Cycle(Cycle)> action_;
  Cycle set_for_ = never;
  std::unique_ptr<Process> process_;
};

}  // namespace weir::sim
