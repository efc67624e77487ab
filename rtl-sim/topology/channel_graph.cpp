#include "rtl-sim/topology/channel_graph.hpp"

#include <algorithm>
#include <set>

#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {
namespace {

using manager::HostId;
using manager::Peer;
using manager::Port;
using manager::SwitchId;

constexpr std::size_t destinations_at_once = 64;

// The route tables turned on their side: for each of the next destinations, the output of every switch.
std::vector<std::vector<Port>> outputs_towards(const manager::Network& network, HostId first) {
  const std::size_t count = std::min(destinations_at_once, network.hosts.size() - first);
  std::vector outputs(count, std::vector<Port>(network.switches.size()));
  for (SwitchId id = 0; id < network.switches.size(); ++id) {
    for (std::size_t each = 0; each < count; ++each)
      outputs[each][id] = network.switches[id].routes[first + each];
  }
  return outputs;
}

}  // namespace

ChannelGraph::ChannelGraph(const manager::Network& network)
    : network_(network), next_vcs_(hw::max_ports), left_by_(network.switches.size() * network.vcs) {
  for (SwitchId id = 0; id < network.switches.size(); ++id) add_channels(id);
  const std::vector<std::size_t> sources = distinct_sources();
  for (HostId destination = 0; destination < network.hosts.size();) {
    for (const std::vector<Port>& outputs : outputs_towards(network, destination)) {
      const std::uint64_t first_walk = walks_ + 1;
      for (const std::size_t source : sources) follow(source, destination, outputs, first_walk);
      ++destination;
    }
  }
}

void ChannelGraph::add_channels(SwitchId id) {
  const manager::Switch& here = network_.switches[id];
  std::size_t ports = here.peers.size();
  while (ports > 0 && here.peers[ports - 1].kind == Peer::Kind::nothing) --ports;
  if (here.routes.size() != network_.hosts.size() || std::ranges::max(here.routes) >= ports) {
    reject("switch {} lacks a route for some host", here.name);
  }
  peers_.insert(peers_.end(), here.peers.begin(), here.peers.begin() + ports);
  first_ports_.push_back(peers_.size());
  channels_.resize(peers_.size() * network_.vcs, {id});
  for (const manager::Turn& turn : here.turns) {
    if (std::max(turn.vc, turn.next_vc) >= network_.vcs || std::max(turn.input, turn.output) >= ports) {
      reject("switch {} has a turn through a port or a virtual channel that is not in use", here.name);
    }
    Channel& channel = channels_[index(id, turn.input, turn.vc)];
    if (channel.turns == 0) {
      channel.turns = next_vcs_.size();
      next_vcs_.resize(next_vcs_.size() + ports);
    }
    next_vcs_[channel.turns + turn.output] = turn.next_vc;
  }
}

// Hosts of one switch that have no turns have the same dependencies, so one stands for all.
std::vector<std::size_t> ChannelGraph::distinct_sources() const {
  std::set<std::pair<SwitchId, std::uint32_t>> seen;
  std::vector<std::size_t> sources;
  for (const manager::SwitchPort& host : network_.hosts) {
    const std::size_t source = index(host.id, host.port, 0);
    if (seen.emplace(host.id, channels_[source].turns).second) sources.push_back(source);
  }
  return sources;
}

// Stops where it joins an earlier walk to the same destination.
void ChannelGraph::follow(std::size_t source, HostId destination, std::span<const Port> outputs,
                          std::uint64_t first_walk) {
  const std::uint64_t walk = ++walks_;
  for (std::size_t at = source;;) {
    Channel& channel = channels_[at];
    const Port output = outputs[channel.id];
    const Peer& peer = peers_[first_ports_[channel.id] + output];
    if (peer.kind == Peer::Kind::host && peer.id == destination) return;
    if (!is_switch(peer)) reject("the route to host {} goes astray at switch {}", destination, name(channel));

    channel.waits_for.set(output);
    const unsigned vc = next_vcs_[channel.turns + output];
    const std::uint64_t earlier = std::exchange(left_by_[channel.id * network_.vcs + vc], walk);
    if (earlier == walk) reject("the route to host {} loops at switch {}", destination, name(channel));
    if (earlier >= first_walk) return;
    at = index(peer.id, peer.port, vc);
  }
}

std::size_t ChannelGraph::successor(const Channel& channel, Port output) const {
  const Peer& peer = peers_[first_ports_[channel.id] + output];
  return index(peer.id, peer.port, next_vcs_[channel.turns + output]);
}

std::optional<std::string> ChannelGraph::find_cycle() const {
  enum class Colour : std::uint8_t { unseen, on_path, done };
  struct Step {
    std::size_t channel;
    hw::PortSet untried;
  };
  std::vector<Colour> colours(channels_.size());
  std::vector<Step> path;
  const auto enter = [&](std::size_t channel) {
    if (colours[channel] != Colour::unseen) return;
    colours[channel] = Colour::on_path;
    path.push_back({channel, channels_[channel].waits_for});
  };

  for (std::size_t start = 0; start < channels_.size(); ++start) {
    for (enter(start); !path.empty();) {
      Step& step = path.back();
      if (step.untried.none()) {
        colours[step.channel] = Colour::done;
        path.pop_back();
        continue;
      }
      const Port output = hw::first_port(step.untried);
      const std::size_t next = successor(channels_[step.channel], output);
      step.untried.reset(output);
      if (colours[next] == Colour::on_path) {
        std::string cycle;
        for (auto each = std::ranges::find(path, next, &Step::channel); each != path.end(); ++each) {
          cycle += name(channels_[each->channel]) + " -> ";
        }
        return cycle + name(channels_[next]);
      }
      enter(next);
    }
  }
  return std::nullopt;
}

void ChannelGraph::merge_vcs() {
  for (std::size_t at = 0; at < channels_.size(); ++at) {
    const hw::PortSet waits_for = std::exchange(channels_[at].waits_for, 0);
    channels_[at - at % network_.vcs].waits_for |= waits_for;
    channels_[at].turns = 0;
  }
}

}  // namespace weir::sim
