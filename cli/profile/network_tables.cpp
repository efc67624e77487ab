// The profile's tables of the network.
#include "cli/profile/tables.hpp"

namespace weir::profile {

void Tables::add_network(const manager::Network& network, const sim::FabricCounters& /*counters*/,
                         Picoseconds /*cycle*/, Picoseconds /*simulated*/) {
  Database::Statement add_switch = database_.inserter("switches"), add_host = database_.inserter("hosts");
  for (std::size_t id = 0; id < network.switches.size(); ++id) {
    add_switch({id, network.switches[id].name, network.switches[id].peers.size()});
  }
  for (std::size_t id = 0; id < network.hosts.size(); ++id) {
    add_host({id, network.hosts[id].id, network.hosts[id].port});
  }
}

}  // namespace weir::profile
