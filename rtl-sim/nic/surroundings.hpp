// What all NICs of a network share.
#pragma once

#include <vector>

#include "congestion/scheme.hpp"
#include "driver/manager/switch_tables.hpp"
#include "rtl-sim/fabric/counters.hpp"
#include "rtl-sim/nic/observer.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::sim {

struct Surroundings {
  // Packets name hosts and functions; descriptors name ranks.
  [[nodiscard]] Rank rank_at(manager::HostId host, unsigned function) const {
    return site_of_host[host] * network.ranks_per_host + function;
  }
  [[nodiscard]] std::uint8_t function_of(Rank rank) const { return rank % network.ranks_per_host; }

  [[nodiscard]] congestion::Setting control_of(manager::HostId host) const {
    return {platform.congestion,         platform.switches.cycle,        flit_bytes(shape),
            shape.buffer_flits,          shape.packet_flits + 1,         round_trip,
            manager::name_of_link(host), network.seed * max_hosts + host};
  }

  const Platform& platform;
  const manager::Network& network;
  hw::Configuration shape;
  std::vector<Rank> site_of_host;
  Cycle round_trip;       // of a bare packet on the longest route, with no load
  Picoseconds lookahead;  // the least time from a post to its effect, and from a cause to its event
  Observer* observer = nullptr;

  std::uint64_t undelivered = 0;  // packets of the ranks' messages that wait in a NIC or are on their way
  std::vector<Progress> background{network.background.size()};
};

}  // namespace weir::sim
