#include "rtl-sim/topology/channel_graph.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {

using manager::HostId;
using manager::Peer;
using manager::Port;
using manager::SwitchId;

ChannelGraph::ChannelGraph(const manager::Network& network)
    : network_(network), left_by_(network.switches.size() * network.vcs) {
  for (SwitchId id = 0; id < network.switches.size(); ++id) add_channels(id);
  const std::vector<std::size_t> sources = distinct_sources();
  for (HostId destination = 0; destination < network.hosts.size(); ++destination) {
    const std::uint64_t first_walk = walks_ + 1;
    for (const std::size_t source : sources) follow(source, destination, first_walk);
  }
}

void ChannelGraph::add_channels(SwitchId id) {
  const manager::Switch& here = network_.switches[id];
  const std::size_t ports = here.peers.size();
  if (here.routes.size() != network_.hosts.size() || std::ranges::max(here.routes) >= ports) {
    reject("switch {} lacks a route for some host", here.name);
  }
  firsts_.push_back(channels_.size());
  channels_.resize(channels_.size() + ports * network_.vcs, {id});
  for (const manager::Turn& turn : here.turns) {
    if (std::max(turn.vc, turn.next_vc) >= network_.vcs || std::max(turn.input, turn.output) >= ports) {
      reject("switch {} has a turn through a port or a virtual channel that does not exist", here.name);
    }
    std::vector<std::uint8_t>& next_vcs = channels_[index(id, turn.input, turn.vc)].next_vcs;
    next_vcs.resize(ports);
    next_vcs[turn.output] = turn.next_vc;
  }
}

// Hosts of one switch whose turns are alike have the same dependencies, so one stands for all.
std::vector<std::size_t> ChannelGraph::distinct_sources() const {
  std::set<std::pair<SwitchId, std::vector<std::uint8_t>>> seen;
  std::vector<std::size_t> sources;
  for (const manager::SwitchPort& host : network_.hosts) {
    const std::size_t source = index(host.id, host.port, 0);
    if (seen.emplace(host.id, channels_[source].next_vcs).second) sources.push_back(source);
  }
  return sources;
}

// Stops where it joins an earlier walk to the same destination.
void ChannelGraph::follow(std::size_t source, HostId destination, std::uint64_t first_walk) {
  const std::uint64_t walk = ++walks_;
  for (std::size_t at = source;;) {
    Channel& channel = channels_[at];
    const manager::Switch& here = network_.switches[channel.id];
    const Port output = here.routes[destination];
    const Peer& peer = here.peers[output];
    if (peer.kind == Peer::Kind::host && peer.id == destination) return;
    if (!is_switch(peer)) reject("the route to host {} goes astray at switch {}", destination, here.name);

    channel.waits_for |= hw::PortMask{1} << output;
    const unsigned vc = channel.next_vc(output);
    const std::uint64_t earlier = std::exchange(left_by_[channel.id * network_.vcs + vc], walk);
    if (earlier == walk) reject("the route to host {} loops at switch {}", destination, here.name);
    if (earlier >= first_walk) return;
    at = index(peer.id, peer.port, vc);
  }
}

std::size_t ChannelGraph::successor(std::size_t channel, Port output) const {
  const Peer& peer = network_.switches[channels_[channel].id].peers[output];
  return index(peer.id, peer.port, channels_[channel].next_vc(output));
}

std::optional<std::string> ChannelGraph::find_cycle() const {
  enum class Colour : std::uint8_t { unseen, on_path, done };
  struct Step {
    std::size_t channel;
    hw::PortMask untried;
  };
  std::vector<Colour> colours(channels_.size());
  std::vector<Step> path;
  const auto enter = [&](std::size_t channel) {
    if (colours[channel] != Colour::unseen) return;
    colours[channel] = Colour::on_path;
    path.push_back({channel, channels_[channel].waits_for});
  };
  const auto name = [&](std::size_t channel) { return network_.switches[channels_[channel].id].name; };

  for (std::size_t start = 0; start < channels_.size(); ++start) {
    for (enter(start); !path.empty();) {
      Step& step = path.back();
      if (step.untried == 0) {
        colours[step.channel] = Colour::done;
        path.pop_back();
        continue;
      }
      const std::size_t next = successor(step.channel, std::countr_zero(step.untried));
      step.untried &= step.untried - 1;
      if (colours[next] == Colour::on_path) {
        std::string cycle;
        for (auto each = std::ranges::find(path, next, &Step::channel); each != path.end(); ++each) {
          cycle += name(each->channel) + " -> ";
        }
        return cycle + name(next);
      }
      enter(next);
    }
  }
  return std::nullopt;
}

void ChannelGraph::merge_vcs() {
  for (std::size_t at = 0; at < channels_.size(); ++at) {
    const hw::PortMask waits_for = std::exchange(channels_[at].waits_for, 0);
    channels_[at - at % network_.vcs].waits_for |= waits_for;
    channels_[at].next_vcs.clear();
  }
}

}  // namespace weir::sim
