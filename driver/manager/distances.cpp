#include "driver/manager/distances.hpp"

namespace weir::manager {

std::vector<Distance> distances_from(const Network& network, SwitchId origin) {
  std::vector<Distance> distances(network.switches.size(), unreachable);
  std::vector<SwitchId> reached{origin};
  distances[origin] = 0;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const SwitchId here = reached[next];
    for (const Peer& peer : network.switches[here].peers) {
      if (!is_switch(peer) || distances[peer.id] != unreachable) continue;
      distances[peer.id] = distances[here] + 1;
      reached.push_back(peer.id);
    }
  }
  return distances;
}

}  // namespace weir::manager
