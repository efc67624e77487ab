#include "rtl-sim/topology/outages.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include "rtl-sim/topology/channel_graph.hpp"
#include "rtl-sim/topology/graph_routes.hpp"
#include "rtl-sim/topology/text_file.hpp"

namespace weir::sim {
namespace {

using manager::Distance;
using manager::HostId;
using manager::Network;
using manager::Peer;
using manager::Port;
using manager::Switch;
using manager::SwitchId;

void cut(Network& network, Peer& end) {
  if (is_switch(end)) network.switches[end.id].peers[end.port] = {};
  end = {};
}

// A name that is a switch's as it stands wins, for a graph's may have a colon.
void take_down_one(Network& network, const std::string& word) {
  const auto find = [&](std::string_view name) {
    return std::ranges::find(network.switches, name, &Switch::name);
  };
  if (const auto whole = find(word); whole != network.switches.end()) {
    for (Peer& end : whole->peers) cut(network, end);
    return;
  }
  const std::size_t colon = word.rfind(':');
  const auto owner = find(word.substr(0, colon));
  if (owner == network.switches.end()) {
    reject("topology.down: there is no switch {}; their names run from {} to {}",
           quote(word.substr(0, colon)), quote(network.switches.front().name),
           quote(network.switches.back().name));
  }
  std::size_t port = 0;
  const char* const end = word.data() + word.size();
  if (const auto read = std::from_chars(word.data() + colon + 1, end, port);
      read.ec != std::errc() || read.ptr != end || port >= owner->peers.size()) {
    reject("topology.down: {} names no port; a switch has 0 to {}", quote(word), owner->peers.size() - 1);
  }
  cut(network, owner->peers[port]);
}

void drop_lost_hosts(Network& network) {
  std::vector<HostId> kept;
  for (HostId host = 0; host < network.hosts.size(); ++host) {
    const auto [id, port] = network.hosts[host];
    Peer& end = network.switches[id].peers[port];
    if (end.kind == Peer::Kind::nothing) continue;
    end.id = kept.size();
    network.hosts[kept.size()] = {id, port};
    kept.push_back(host);
  }
  if (kept.empty()) reject("topology.down leaves no host");
  network.hosts.resize(kept.size());
  for (Switch& each : network.switches) {
    for (HostId host = 0; host < kept.size(); ++host) each.routes[host] = each.routes[kept[host]];
    each.routes.resize(kept.size());
  }
}

void drop_unreachable_switches(Network& network) {
  const std::vector<Distance> distances = distances_from(network, network.hosts.front().id);
  const auto is_cut_off = [&](manager::SwitchPort host) {
    return distances[host.id] == manager::unreachable;
  };
  if (const auto lost = std::ranges::find_if(network.hosts, is_cut_off); lost != network.hosts.end()) {
    reject("topology.down splits the network: {} of {}, the first on switch {}, cannot reach those on {}",
           std::ranges::count_if(network.hosts, is_cut_off), count_of(network.hosts.size(), "host"),
           quote(network.switches[lost->id].name), quote(network.switches[network.hosts.front().id].name));
  }
  std::vector<SwitchId> numbers(distances.size());
  std::vector<Switch> kept;
  for (SwitchId id = 0; id < distances.size(); ++id) {
    numbers[id] = kept.size();
    if (distances[id] != manager::unreachable) kept.push_back(std::move(network.switches[id]));
  }
  network.switches = std::move(kept);
  for (manager::SwitchPort& host : network.hosts) host.id = numbers[host.id];
  for (Switch& each : network.switches) {
    std::erase_if(each.turns, [&](const manager::Turn& turn) {
      return !is_switch(each.peers[turn.input]) || !is_switch(each.peers[turn.output]);
    });
    for (Peer& end : each.peers) end.id = is_switch(end) ? numbers[end.id] : end.id;
  }
}

// Keeps each route that is still a shortest one, and spreads the others over those that are.
void mend_routes(Network& network) {
  std::vector<Distance> distances;
  std::vector<std::size_t> moved(network.switches.size());
  for (HostId host = 0; host < network.hosts.size(); ++host) {
    const SwitchId target = network.hosts[host].id;
    if (distances.empty() || distances[target] != 0) distances = distances_from(network, target);
    for (SwitchId id = 0; id < network.switches.size(); ++id) {
      Switch& here = network.switches[id];
      const auto leads_nearer = [&](std::size_t port) {
        return is_switch(here.peers[port]) && distances[here.peers[port].id] < distances[id];
      };
      if (id == target || leads_nearer(here.routes[host])) continue;
      std::vector<Port> ways;
      for (std::size_t port = 0; port < here.peers.size(); ++port) {
        if (leads_nearer(port)) ways.push_back(port);
      }
      here.routes[host] = ways[moved[id]++ % ways.size()];
    }
  }
}

}  // namespace

void take_down(Network& network, std::string_view down, const hw::Configuration& shape) {
  std::string list(down);
  std::ranges::replace(list, ',', ' ');
  std::istringstream words(list);
  std::size_t parts = 0;
  for (std::string word; words >> word; ++parts) take_down_one(network, word);
  if (parts == 0) return;

  drop_lost_hosts(network);
  drop_unreachable_switches(network);
  mend_routes(network);
  network.description += fmt::format(", {} down", count_of(parts, "part"));
  if (!ChannelGraph(network).find_cycle()) return;

  for (Switch& each : network.switches) each.routes.clear();
  route_graph(network, data_vcs(shape));
  network.description += " and routed as a graph";
}

}  // namespace weir::sim
