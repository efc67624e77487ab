#include "rtl-sim/fabric/management.hpp"

#include <algorithm>

#include "driver/manager/distances.hpp"
#include "rtl-sim/fabric/kernel.hpp"

namespace weir::sim {
namespace {

// From a register write on the pins to its effect in the deepest table.
constexpr Cycle write_settling = 4;

// About, through a switch of a tree: the mean of the way up and the way down.
constexpr Cycle switch_latency = 20;

// Whether a group's own slots fill half a link over the longest route, which is all that the hosts make of an
// allreduce. This only chooses the path.
bool pipelining_pays(const Platform& platform, const manager::Network& network) {
  const SharpKeys& sharp = platform.sharp;
  std::vector<manager::Distance> distances = distances_from(network, network.hosts[network.sites.front()].id);
  std::erase(distances, manager::unreachable);
  const Cycle switches = 1 + std::ranges::max(distances);
  const Cycle flits = flits_for(platform.shape(), sharp.payload);
  const Cycle round_trip = (switches + 1) * cycles_for(platform.link.latency, platform.switches.cycle) +
                           switches * switch_latency + flits;
  return 2 * flits * sharp.outstanding >= round_trip;
}

manager::Limits limits_of(const Platform& platform, const manager::Network& network) {
  manager::Limits limits{platform.switches.groups, platform.switches.windows, platform.manager.idle_time,
                         platform.manager.retry_calls};
  const SharpKeys& sharp = platform.sharp;
  if (!sharp.in_force) return limits;
  if (sharp.streams_a_port != 0 && (limits.windows == 0 || sharp.streams_a_port < limits.windows))
    limits.windows = sharp.streams_a_port;
  limits.quotas = {sharp.streams_a_switch, sharp.trees, sharp.streaming_trees};
  limits.terms = manager::Terms{
      sharp.streams_from, sharp.streamed_collectives & ~sharp.collectives, pipelining_pays(platform, network),
      cycles_for(sharp.latency, platform.switches.cycle), cycles_for(sharp.gap, platform.switches.cycle)};
  return limits;
}

}  // namespace

Management::Management(const Platform& platform, const manager::Network& network, Medium& medium,
                       std::deque<SwitchDevice>& switches, std::deque<NicDevice>& nics)
    : medium_(medium),
      switches_(switches),
      nics_(nics),
      ranks_per_host_(network.ranks_per_host),
      latency_(std::max(cycles_for(platform.manager.latency, medium.cycle), medium.latency)),
      write_time_(std::max<Cycle>(cycles_for(platform.manager.write_time, medium.cycle), 1)),
      last_write_(network.switches.size()),
      manager_(network, platform.shape(), limits_of(platform, network), *this),
      alarm_(medium.cycle, [this](Cycle now) { return deliver(now); }) {}

void Management::keep_trees(const manager::Network& network) {
  manager_.on_install = [this, &network](const manager::Group& group) {
    TreeFigures tree;
    for (const manager::Member& member : group.members) tree.members.push_back(member.rank);
    std::vector<std::size_t> key(tree.members.begin(), tree.members.end());
    for (const manager::TreeNode& node : group.footprint.tree) {
      for (const manager::Port port : node.children) {
        tree.edges.push_back(
            {{manager::Peer::Kind::switch_port, node.id, port}, network.switches[node.id].peers[port]});
        key.push_back(max_hosts + network.link_from({node.id, port}));
      }
    }
    if (trees_.size() == most_kept_trees && !tree_numbers_.contains(key)) return;
    const auto [known, is_new] = tree_numbers_.emplace(std::move(key), trees_.size());
    if (is_new) trees_.push_back(std::move(tree));
    ++trees_[known->second].installed;
  };
}

void Management::send(Rank from, manager::Request request) {
  const Cycle arrival = simulated_time() / medium_.cycle + latency_;
  requests_.emplace(std::pair(arrival, from), std::move(request));
  medium_.carries_until(arrival);
  alarm_.set(arrival);
}

Cycle Management::deliver(Cycle now) {
  now_ = now;
  while (!requests_.empty() && requests_.begin()->first.first <= now) {
    const auto request = requests_.extract(requests_.begin());
    manager_.receive(request.key().second, request.mapped());
  }
  return requests_.empty() ? never : requests_.begin()->first.first;
}

// Each switch takes its writes one after another; different switches work at once.
void Management::write(manager::SwitchId target, const hw::TableWrite& write) {
  Cycle& last = last_write_[target];
  last = std::max(last, now_ + latency_) + write_time_;
  all_written_ = std::max(all_written_, last + write_settling);
  switches_[target].write(last, write);
}

void Management::notify(Rank member, const manager::Notice& notice) {
  const Cycle arrival = std::max(now_ + latency_, all_written_);
  medium_.carries_until(arrival);
  nics_[member / ranks_per_host_].notify(member, arrival, notice);
}

}  // namespace weir::sim
