// Watches one device's outputs from outside, so it serves every engine alike. A packet counts as queued from
// the cycle in which an idle switch would have sent it.
#pragma once

#include <vector>

#include "congestion/baselines.hpp"
#include "rtl-sim/fabric/counters.hpp"
#include "rtl-sim/fabric/packet_log.hpp"
#include "rtl-sim/nic/surroundings.hpp"

namespace weir::sim {

inline constexpr Cycle router_latency = 6;

class Monitor {
 public:
  // `first_link` is the index of port 0's. A NIC has no routes.
  Monitor(const Surroundings& surroundings, PacketLog* log, std::size_t first_link, std::size_t ports,
          std::span<const manager::Port> routes);

  void arrive(Cycle cycle, const Packet& packet);
  void leave(unsigned port, Cycle cycle, Packet& packet);

  // Without its ends.
  [[nodiscard]] LinkFigures figures(unsigned port) const;

 private:
  struct Arrival {
    Cycle due;
    unsigned flits;
  };

  struct Output {
    std::vector<Arrival> arrivals;                            // not yet counted, in order
    std::uint64_t waiting = 0, waited = 0, most_waiting = 0;  // flits
    std::uint64_t packets = 0, flits = 0, control_flits = 0;
    std::unique_ptr<congestion::Marker> marker;
  };

  const Surroundings& surroundings_;
  PacketLog* log_;  // or null
  std::size_t first_link_;
  std::span<const manager::Port> routes_;
  std::vector<Output> outputs_;
};

}  // namespace weir::sim
