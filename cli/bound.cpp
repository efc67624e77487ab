#include "cli/bound.hpp"

#include <algorithm>
#include <map>

#include "driver/manager/distances.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/resolve.hpp"

namespace weir::cli {

using bench::Layout;
using bench::Share;

Bound::Bound(const Machine& machine, bench::Kind kind, const std::vector<unsigned>& members)
    : pattern_(pattern(kind)), link_rate_(platform::link_rate(machine.platform)) {
  std::map<manager::HostId, std::size_t> places;
  for (unsigned member = 0; member < members.size(); ++member) {
    const auto [place, is_new] = places.emplace(machine.network.placement[members[member]], hosts_.size());
    if (is_new) hosts_.emplace_back();
    hosts_[place->second].push_back(member);
  }
  if (hosts_.size() < 2) return;
  if (pattern_.is(Share::exchange)) crossings_.resize(members.size());
  for (const manager::Switch& each : machine.network.switches) {
    inner_links_ += std::ranges::count(each.peers, manager::Peer::Kind::switch_port, &manager::Peer::kind);
  }
  measure_distances(machine, members);
}

void Bound::measure_distances(const Machine& machine, const std::vector<unsigned>& members) {
  const manager::Network& network = machine.network;
  std::map<manager::SwitchId, Members> by_switch;
  std::map<manager::SwitchId, unsigned> host_counts;
  const auto switch_of = [&](unsigned member) {
    return network.hosts[network.placement[members[member]]].id;
  };
  for (unsigned member = 0; member < members.size(); ++member) by_switch[switch_of(member)].push_back(member);
  for (const Members& host : hosts_) ++host_counts[switch_of(host.front())];

  manager::Distance least = manager::unreachable, most = 0;
  for (const auto& [from, senders] : by_switch) {
    if (pattern_.is(Share::root) && from != switch_of(0)) continue;
    const std::vector<manager::Distance> distances = manager::distances_from(network, from);
    for (const auto& [to, receivers] : by_switch) {
      if (to == from && host_counts[from] == 1) continue;
      least = std::min(least, distances[to]);
      most = std::max(most, distances[to]);
      if (crossings_.empty()) continue;
      for (const unsigned sender : senders) {
        for (const unsigned receiver : receivers)
          crossings_[(sender + receiver) % members.size()] += distances[to];
      }
    }
  }
  const Picoseconds cycle = machine.platform.switches.cycle;
  const double link = weir::seconds((machine.platform.link.latency + cycle - Picoseconds(1)) / cycle * cycle);
  constexpr int host_links = 2;
  nearest_ = (least + host_links) * link;
  farthest_ = (most + host_links) * link;
}

// All that the host's members hold, less the blocks that stay among them.
std::uint64_t Bound::host_link_bytes(const Layout& layout, const Members& sharers) const {
  if (!pattern_.has_blocks()) return layout.bytes();
  std::uint64_t bytes = layout.bytes() * (pattern_.is(Share::exchange) ? sharers.size() : 1);
  for (const unsigned member : sharers) {
    if (pattern_.is(Share::exchange)) {
      for (const unsigned peer : sharers) bytes -= layout.bytes(layout.exchanged(member, peer));
    } else {
      bytes -= layout.bytes(layout.block(member));
    }
  }
  return bytes;
}

// Switches can neither combine nor copy the blocks of an exchange, so each crosses at least the links of a
// shortest path. Some link carries no less than the mean.
std::uint64_t Bound::mean_inner_link_bytes(const Layout& layout) const {
  if (inner_links_ == 0) return 0;
  std::uint64_t bytes = 0;
  for (unsigned block = 0; block < crossings_.size(); ++block) {
    bytes += crossings_[block] * layout.bytes(layout.block(block));
  }
  return bytes / inner_links_;
}

std::uint64_t Bound::busiest_link_bytes(const Layout& layout) const {
  if (hosts_.size() < 2) return 0;
  if (pattern_.is(Share::root)) return host_link_bytes(layout, hosts_.front());
  std::uint64_t bytes = mean_inner_link_bytes(layout);
  for (const Members& host : hosts_) bytes = std::max(bytes, host_link_bytes(layout, host));
  return bytes;
}

// The busiest link may start with a near member's bytes, while the farthest pair exchanges only a block.
double Bound::seconds(const Layout& layout) const {
  const std::uint64_t busiest = busiest_link_bytes(layout);
  const std::uint64_t between_two =
      pattern_.has_blocks() ? std::min(busiest, layout.bytes(layout.block(0))) : busiest;
  return std::max(nearest_ + static_cast<double>(busiest) / link_rate_,
                  farthest_ + static_cast<double>(between_two) / link_rate_);
}

}  // namespace weir::cli
