#pragma once

#include <vector>

#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::sim {

// Passes all that it takes to each of its receivers, if it has any.
struct FanOut final : Ports {
  FanOut(std::initializer_list<Ports*> first) : receivers(first) {}

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    for (Ports* receiver : receivers) receiver->packet(port, cycle, Packet(packet));
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override {
    for (Ports* receiver : receivers) receiver->credit(port, cycle, credit);
  }

  std::vector<Ports*> receivers;
};

}  // namespace weir::sim
