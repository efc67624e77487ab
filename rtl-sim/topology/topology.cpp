#include "rtl-sim/topology/topology.hpp"

#include <algorithm>

#include "driver/manager/distances.hpp"
#include "rtl-sim/topology/builders.hpp"
#include "rtl-sim/topology/channel_graph.hpp"
#include "rtl-sim/topology/outages.hpp"
#include "rtl-sim/topology/placement.hpp"
#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {
namespace {

using manager::Network;

// A key of another kind of topology would be ignored, and the run taken for something that it is not.
void check_keys_apply(const TopologyKeys& keys) {
  const TopologyKeys defaults;
  const auto is = [&](TopologyKind kind) { return keys.kind == kind; };
  const auto check = [](bool is_set, bool applies, const char* key, const char* kinds) {
    if (is_set && !applies) reject("topology.{} applies only to topology.kind={}", key, kinds);
  };
  check(keys.levels != defaults.levels, is(TopologyKind::fat_tree), "levels", "fat-tree");
  check(keys.oversubscription != defaults.oversubscription, is(TopologyKind::fat_tree), "oversubscription",
        "fat-tree");
  check(keys.dimensions != defaults.dimensions, is(TopologyKind::torus), "dimensions", "torus");
  check(!keys.shape.empty(), is(TopologyKind::torus) || is(TopologyKind::dragonfly), "shape",
        "torus or dragonfly");
  check(!keys.file.empty(), is(TopologyKind::graph), "file", "graph");
}

unsigned hosts_needed(const TopologyKeys& keys, const hw::Configuration& shape, Rank ranks) {
  if (ranks == 0) reject("a network needs at least one rank");
  if (keys.hosts != 0 && keys.hosts < ranks) {
    reject("topology.hosts={} is too few for {} ranks; raise it, or set it to 0 to fit them", keys.hosts,
           ranks);
  }
  const unsigned hosts = std::max(keys.hosts, ranks);
  if (hosts > shape.hosts) {
    reject("the route table of switch.configuration={} holds {} hosts, too few for {}{}", shape.name,
           shape.hosts, keys.hosts != 0 ? "topology.hosts=" : "-n ", hosts);
  }
  return hosts;
}

Network build_kind(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts) {
  switch (keys.kind) {
    case TopologyKind::fat_tree:
      return build_fat_tree(keys, shape, hosts);
    case TopologyKind::torus:
      return build_torus(keys, shape, hosts);
    case TopologyKind::dragonfly:
      return build_dragonfly(keys, shape, hosts);
    case TopologyKind::graph:
      return build_graph(keys, shape, hosts);
  }
  reject("topology.kind is none of fat-tree, torus, dragonfly and graph");
}

// Virtual channels divide an input's buffer, so routes that are safe on one get only one.
void check_and_trim_channels(Network& network, const hw::Configuration& shape) {
  ChannelGraph channels(network);
  if (const auto cycle = channels.find_cycle()) reject("the routes can deadlock along {}", *cycle);
  channels.merge_vcs();
  if (!channels.find_cycle()) set_turns(network, 1, [](auto&&...) { return 0; });
  if (network.vcs > data_vcs(shape)) {
    reject("this topology.kind needs {} virtual channels for data, but switch.configuration={} has {}",
           network.vcs, shape.name, data_vcs(shape));
  }
}

// If one tree can span all hosts, then any group can have one.
void keep_children_off_uplinks(Network& network, const hw::Configuration& shape) {
  network.child_ports = shape.child_ports;
  const auto refuse_network = [&](const std::string& cause) {
    reject("switch.configuration={} has ALUs on its first {} ports only, and {}; lower its uplinks, or -n",
           shape.name, shape.child_ports, cause);
  };
  std::vector<bool> is_root(network.switches.size(), true), is_seen(network.switches.size());
  for (const manager::SwitchPort& host : network.hosts) {
    if (host.port >= shape.child_ports)
      refuse_network(fmt::format("a host is on port {} of {}", host.port, network.switches[host.id].name));
    if (is_seen[host.id]) continue;
    is_seen[host.id] = true;
    const std::vector<manager::Distance> distances = distances_from(network, host.id, manager::Way::up);
    for (std::size_t id = 0; id < distances.size(); ++id) {
      if (distances[id] == manager::unreachable) is_root[id] = false;
    }
  }
  if (std::ranges::count(is_root, true) == 0) refuse_network("through those no tree reaches all hosts");
}

}  // namespace

Network build_topology(const TopologyKeys& keys, const hw::Configuration& shape, Rank ranks) {
  check_keys_apply(keys);
  Network network = build_kind(keys, shape, hosts_needed(keys, shape, ranks));
  take_down(network, keys.down, shape);
  if (network.hosts.size() < ranks) {
    reject("topology.down leaves {}, but the run needs {}; topology.hosts asks for a larger network",
           count_of(network.hosts.size(), "host"), ranks);
  }
  check_and_trim_channels(network, shape);
  if (shape.uplinks != 0) keep_children_off_uplinks(network, shape);
  network.description += fmt::format(", {}", count_of(network.switches.size(), "switch"));
  return network;
}

Network build_network(const Platform& platform, Rank ranks, const std::string& placement, std::uint64_t seed,
                      Rank ranks_per_host, unsigned least_sites) {
  const unsigned sites = std::max((ranks + ranks_per_host - 1) / ranks_per_host, least_sites);
  Network network = build_topology(platform.topology, platform.shape(), sites);
  network.sites = place_ranks(placement, sites, network.hosts.size(), seed);
  network.seed = seed;
  network.ranks_per_host = ranks_per_host;
  for (Rank rank = 0; rank < ranks; ++rank) network.placement.push_back(network.sites[rank / ranks_per_host]);
  return network;
}

}  // namespace weir::sim
