#include "driver/manager/distances.hpp"

namespace weir::manager {

std::vector<Distance> distances_from(const Network& network, SwitchId origin, Way way) {
  std::vector<Distance> distances(network.switches.size(), unreachable);
  std::vector<SwitchId> reached{origin};
  distances[origin] = 0;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const SwitchId here = reached[next];
    const std::vector<Peer>& peers = network.switches[here].peers;
    for (std::size_t port = 0; port < peers.size(); ++port) {
      const Peer& peer = peers[port];
      if (!is_switch(peer) || distances[peer.id] != unreachable) continue;
      if (way != Way::any && (way == Way::up ? peer.port : port) >= network.child_ports) continue;
      distances[peer.id] = distances[here] + 1;
      reached.push_back(peer.id);
    }
  }
  return distances;
}

}  // namespace weir::manager
