#include "tests/manager/networks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "rtl-sim/topology/builders.hpp"
#include "tests/support/files.hpp"

namespace weir::test {

using manager::Network;
using manager::Peer;

std::vector<std::uint32_t> Dice::sample(unsigned count, unsigned bound) {
  std::vector<std::uint32_t> pool(bound), chosen;
  std::iota(pool.begin(), pool.end(), 0);
  while (chosen.size() < count) {
    const auto drawn = pool.begin() + below(pool.size());
    chosen.push_back(*drawn);
    pool.erase(drawn);
  }
  return chosen;
}

hw::Configuration switch_with(unsigned ports) {
  hw::Configuration shape = *hw::find_configuration("standard");
  shape.ports = ports;
  shape.hosts = 16384;
  return shape;
}

namespace {

Network with_ranks(Network network) {
  network.placement.resize(network.hosts.size());
  std::iota(network.placement.begin(), network.placement.end(), 0);
  return network;
}

}  // namespace

Network build(const TopologyKeys& keys, unsigned ports, Rank ranks) {
  return with_ranks(sim::build_topology(keys, switch_with(ports), ranks));
}

Network build_from_text(const std::string& graph, const hw::Configuration& shape, Rank ranks) {
  const TemporaryFolder folder;
  const TopologyKeys keys{.kind = TopologyKind::graph, .file = folder.write("net.graph", graph)};
  return with_ranks(sim::build_topology(keys, shape, ranks));
}

std::string random_graph(Dice& dice, unsigned switches, unsigned ports) {
  std::string text = "weir-graph 1\n";
  std::vector<unsigned> spare;
  for (unsigned id = 0; id < switches; ++id) {
    const unsigned hosts = id < 2 ? 1 : dice.below(ports > 4 ? 3 : 2);
    text += fmt::format("switch s{} {}\n", id, hosts);
    spare.push_back(ports - hosts);
  }
  const auto link = [&](unsigned one, unsigned other) {
    if (one == other || spare[one] == 0 || spare[other] == 0) return false;
    --spare[one];
    --spare[other];
    text += fmt::format("link s{} s{}\n", one, other);
    return true;
  };
  for (unsigned id = 1; id < switches; ++id) {
    if (!link(id, dice.below(id))) link(id, id - 1);
  }
  for (unsigned extra = dice.below(3 * switches); extra > 0; --extra) {
    const unsigned one = dice.below(switches);
    link(one, dice.below(switches));
  }
  return text;
}

Network random_network(Dice& dice, TopologyKind kind) {
  TopologyKeys keys{.kind = kind};
  unsigned ports = dice.between(4, 16), ranks = dice.between(2, std::min(ports * (ports - 1), 150U));
  const bool is_shaped = dice.below(2) == 0;
  switch (kind) {
    case TopologyKind::fat_tree:
      keys.levels = is_shaped ? 3 : 0;
      keys.oversubscription = dice.between(1, 3);
      break;
    case TopologyKind::torus:
      keys.dimensions = dice.between(1, 3);
      if (is_shaped) keys.shape = {dice.between(1, 6), dice.between(2, 7), dice.between(1, 4)};
      if (is_shaped) ports = 7, ranks = 2;
      break;
    case TopologyKind::dragonfly:
      if (is_shaped) keys.shape = {dice.between(1, 9), dice.between(1, 5), dice.between(2, 4)};
      if (is_shaped) ports = 16, ranks = 2;
      break;
    case TopologyKind::graph:
      ports = dice.between(4, 7);
      return build_from_text(random_graph(dice, dice.between(2, 50), ports), switch_with(ports));
  }
  return build(keys, ports, ranks);
}

std::vector<manager::SwitchPort> route(const Network& network, manager::HostId from, manager::HostId to) {
  std::vector<manager::SwitchPort> outputs;
  for (manager::SwitchId id = network.hosts.at(from).id; outputs.size() < network.switches.size();) {
    outputs.push_back({id, network.switches.at(id).routes.at(to)});
    const Peer& peer = network.switches[id].peers.at(outputs.back().port);
    if (peer.kind == Peer::Kind::host && peer.id == to) return outputs;
    if (peer.kind != Peer::Kind::switch_port) break;
    id = peer.id;
  }
  throw std::logic_error(fmt::format("no route from {} to {}", from, to));
}

std::vector<std::vector<unsigned>> all_distances(const Network& network) {
  const unsigned count = network.switches.size();
  std::vector distances(count, std::vector(count, count));
  for (unsigned id = 0; id < count; ++id) {
    distances[id][id] = 0;
    for (const Peer& peer : network.switches[id].peers) {
      if (peer.kind == Peer::Kind::switch_port) distances[id][peer.id] = 1;
    }
  }
  for (unsigned via = 0; via < count; ++via) {
    for (std::vector<unsigned>& row : distances) {
      for (unsigned to = 0; to < count; ++to) row[to] = std::min(row[to], row[via] + distances[via][to]);
    }
  }
  return distances;
}

}  // namespace weir::test
