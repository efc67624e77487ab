#include "rtl-sim/topology/wiring.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace weir::sim {

using manager::Network;
using manager::Peer;
using manager::SwitchPort;

std::string count_of(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with("ch") ? "es" : "s");
}

manager::SwitchId add_switch(Network& network, std::string name, const hw::Configuration& shape) {
  if (network.switches.size() == max_switches) {
    reject("a network has at most {} switches; use fewer hosts, or a fat tree with more switch.ports",
           max_switches);
  }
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

void set_turns(Network& network, unsigned vcs, const TurnRule& rule) {
  network.vcs = vcs;
  for (manager::SwitchId id = 0; id < network.switches.size(); ++id) {
    manager::Switch& here = network.switches[id];
    std::vector<manager::Port> links;
    for (manager::Port port = 0; port < static_cast<manager::Port>(here.peers.size()); ++port) {
      if (is_switch(here.peers[port])) links.push_back(port);
    }
    here.turns.clear();
    for (const manager::Port input : links) {
      for (const manager::Port output : links) {
        for (std::uint8_t vc = 0; vc < vcs && input != output; ++vc) {
          const auto next_vc = static_cast<std::uint8_t>(rule({id, input}, vc, output));
          if (next_vc != 0 && next_vc < vcs) here.turns.push_back({input, output, vc, next_vc});
        }
      }
    }
  }
}

unsigned hosts_of_shape(const std::vector<unsigned>& sides, const hw::Configuration& shape, unsigned hosts) {
  const std::string text = fmt::format("topology.shape={}", fmt::join(sides, "x"));
  if (std::ranges::count(sides, 0) != 0) reject("{} has a 0; each of its numbers must be at least 1", text);
  std::uint64_t product = 1;
  for (const unsigned side : sides) {
    product *= side;
    if (product > shape.hosts) {
      reject("{} has more than the {} hosts that the route table of switch.configuration={} holds", text,
             shape.hosts, shape.name);
    }
  }
  if (product < hosts) {
    reject("{} has {}, but {} are needed; enlarge it, or leave it out to have it sized to fit", text,
           count_of(product, "host"), hosts);
  }
  return product;
}

}  // namespace weir::sim
