// One switch with a source and a sink on every port. Host p is on port p. Both engines run, and must agree.
#pragma once

#include <deque>
#include <vector>

#include "rtl-sim/engines/switch_engine.hpp"

namespace weir::test {

class Testbench final : private sim::Ports {
 public:
  struct Output {
    unsigned port;
    sim::Cycle cycle;
    sim::Packet packet;
  };

  explicit Testbench(std::string_view configuration);

  // Sent as soon as the port's link is free and, for a message, has credit.
  void send(unsigned port, sim::Packet packet);
  void send_message(unsigned from, unsigned to, unsigned flits, std::uint64_t tag = 0);

  // Installs a group whose root is this switch, with window `entry` on each of its ports.
  void install(std::uint16_t entry, const std::vector<unsigned>& children);

  void run(sim::Cycle cycles);

  const hw::Configuration& shape;
  std::unique_ptr<sim::SwitchEngine> engine;
  sim::Cycle now = 0;
  std::vector<Output> outputs;
  hw::PortSet stalled_sinks;  // these keep their credits

 private:
  struct Source {
    std::deque<sim::Packet> queue;
    unsigned credits;
    sim::Cycle free_at = 0;
  };

  void packet(unsigned port, sim::Cycle cycle, sim::Packet&& packet) override;
  void credit(unsigned port, sim::Cycle cycle, hw::Credit credit) override;

  std::vector<Source> sources_;
};

}  // namespace weir::test
