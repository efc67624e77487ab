#include "bench/congestion/witness.hpp"

#include <algorithm>
#include <set>

#include "rtl-sim/topology/topology.hpp"

namespace weir::experiments {

double value_at(const History& history, Cycle cycle) {
  const auto later = std::ranges::upper_bound(history, cycle, {}, &Sample::at);
  return later == history.begin() ? 0 : std::prev(later)->value;
}

Witness::Witness(const Platform& chosen, Rank hosts, std::uint64_t seed)
    : platform(chosen),
      network(sim::build_network(chosen, hosts, "packed", seed)),
      control_(network.link_from({static_cast<manager::SwitchId>(network.switches.size()), 0})) {}

void Witness::run(const traffic::Workload& workload, const std::function<bool(Cycle)>& is_over) {
  const traffic::Outcome outcome =
      traffic::run(workload, platform, network,
                   {.goes_on = [&](Picoseconds now) { return !is_over(now / platform.switches.cycle); },
                    .look_every = {},
                    .fabric = {.links = true, .observer = this}});
  if (!outcome.failure.empty()) throw std::runtime_error(outcome.failure);
  route_trees(outcome.fabric.trees);
}

// An allreduce loads both directions of every edge.
void Witness::route_trees(const std::vector<sim::TreeFigures>& trees) {
  std::map<std::uint64_t, std::set<Rank>> members;  // by handle
  for (const auto& [name, number] : numbers_) {
    if (name.kind == sim::FlowName::Kind::tree) members[name.lane].insert(name.source);
  }
  const auto link_from = [&](const manager::Peer& end) {
    return end.kind == manager::Peer::Kind::host ? end.id : network.link_from({end.id, end.port});
  };
  for (const auto& [handle, ranks] : members) {
    for (const sim::TreeFigures& tree : trees) {
      if (std::set(tree.members.begin(), tree.members.end()) != ranks) continue;
      congestion::Route& route =
          stream({sim::FlowName::Kind::tree, *ranks.begin(), *ranks.begin(), handle}).route;
      for (const auto& [parent, child] : tree.edges)
        route.insert(route.end(), {link_from(parent), link_from(child)});
    }
  }
  std::erase_if(streams, [](const Stream& each) { return each.route.empty(); });
}

congestion::Route Witness::route(Rank source, Rank destination) const {
  congestion::Route links{source};
  network.follow(source, destination,
                 [&](manager::SwitchPort output) { links.push_back(network.link_from(output)); });
  return links;
}

Witness::Stream& Witness::stream(const sim::FlowName& flow) {
  const auto [known, is_new] = numbers_.emplace(flow, streams.size());
  const bool is_tree = flow.kind == sim::FlowName::Kind::tree;
  if (is_new)
    streams.push_back({is_tree, (flow.lane & traffic::own_mask) - 1,
                       is_tree ? congestion::Route() : route(flow.source, flow.destination)});
  return streams[known->second];
}

void Witness::allowed(const sim::FlowName& flow, Cycle now, double rate) {
  stream(flow).allowed.push_back({now, rate});
  if (rate != 0 || flow.kind == sim::FlowName::Kind::tree) return;
  first_end = std::min(first_end, now);
}

void Witness::delivered(const sim::FlowName& flow, Cycle now, std::uint64_t bytes) {
  History& history = stream(flow).delivered;
  history.push_back({now, value_at(history, now) + static_cast<double>(bytes)});
}

void Witness::queued(std::size_t link, Cycle now, std::uint64_t waiting) {
  const auto flits = static_cast<double>(waiting);
  if (watches_queues) queue_steps.push_back({now, flits - std::exchange(waiting_[link], flits)});
}

void Witness::left(std::size_t link, Cycle now, const sim::Packet& packet, std::uint64_t waiting) {
  if (packet.link.kind == hw::PacketKind::rate) control_[link].push_back(now);
  if (packet.link.kind == hw::PacketKind::message) first_start = std::min(first_start, now);
  queued(link, now, waiting);
}

double Witness::rate_of(double bytes, Cycle cycles) const {
  const hw::Configuration shape = platform.shape();
  return bytes / shape.packet_bytes * (shape.packet_flits + 1) / static_cast<double>(cycles);
}

double Witness::delivered_rate(const Stream& stream, Cycle from, Cycle until) const {
  const auto first = std::ranges::lower_bound(stream.delivered, from, {}, &Sample::at);
  const auto end = std::ranges::upper_bound(stream.delivered, until, {}, &Sample::at);
  if (end - first < 2) return 0;
  const Cycle span = std::prev(end)->at - first->at;
  return rate_of(std::prev(end)->value - first->value,
                 std::max(span, until - from - 2 * span / (end - first - 1)));
}

std::vector<double> Witness::control_shares(Cycle from, Cycle until) const {
  std::vector<double> shares;
  for (const std::vector<Cycle>& times : control_) {
    const auto packets = std::ranges::lower_bound(times, until) - std::ranges::lower_bound(times, from);
    shares.push_back(static_cast<double>(packets) / static_cast<double>(until - from));
  }
  return shares;
}

std::vector<double> Witness::capacities() const {
  std::vector<double> all(control_.size(), 1 - platform.congestion.headroom);
  return all;
}

}  // namespace weir::experiments
