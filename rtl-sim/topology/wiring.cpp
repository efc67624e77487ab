#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {

using manager::Network;
using manager::Peer;
using manager::SwitchPort;

std::string count_of(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with("ch") ? "es" : "s");
}

manager::SwitchId add_switch(Network& network, std::string name, const hw::Configuration& shape) {
  network.switches.push_back({.name = std::move(name), .peers = std::vector<Peer>(shape.ports)});
  return network.switches.size() - 1;
}

void add_host(Network& network, SwitchPort at) {
  network.switches[at.id].peers.at(at.port) = {Peer::Kind::host,
                                               static_cast<manager::HostId>(network.hosts.size())};
  network.hosts.push_back(at);
}

void add_link(Network& network, SwitchPort one, SwitchPort other) {
  network.switches[one.id].peers.at(one.port) = {Peer::Kind::switch_port, other.id, other.port};
  network.switches[other.id].peers.at(other.port) = {Peer::Kind::switch_port, one.id, one.port};
}

}  // namespace weir::sim
