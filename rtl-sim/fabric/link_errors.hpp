// Errors on one device's links. A damaged packet is sent again after a round trip, and all that followed it
// wait, so nothing is lost or reordered.
#pragma once

#include <vector>

#include "driver/abi/random.hpp"
#include "rtl-sim/engines/packet.hpp"

namespace weir::sim {

class LinkErrors {
 public:
  // Each link draws from a stream of its own, so the order in which devices run changes nothing.
  LinkErrors(double rate, Cycle latency, std::size_t ports, Random& seeds) : rate_(rate), latency_(latency) {
    while (links_.size() < ports) links_.push_back({seeds.split()});
  }

  // The cycle in which the packet starts its last and sound crossing.
  Cycle delay(unsigned port, Cycle cycle, unsigned flits) {
    Link& link = links_[port];
    cycle = std::max(cycle, link.free_at);
    for (; link.random.fraction() <= rate_; ++replays_) cycle += flits + 2 * latency_;
    link.free_at = cycle + flits;
    return cycle;
  }

  [[nodiscard]] std::uint64_t replays() const { return replays_; }

 private:
  struct Link {
    Random random;
    Cycle free_at = 0;
  };

  double rate_;
  Cycle latency_;
  std::vector<Link> links_;
  std::uint64_t replays_ = 0;
};

}  // namespace weir::sim
