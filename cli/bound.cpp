#include "cli/bound.hpp"

#include <algorithm>

#include "driver/manager/distances.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/resolve.hpp"

namespace weir::cli {

using bench::Share;

Bound::Bound(const Machine& machine, bench::Kind kind, const std::vector<unsigned>& members)
    : in_blocks_(pattern(kind).is(Share::block)), link_rate_(platform::link_rate(machine.platform)) {
  if (members.size() < 2) return;
  const manager::Network& network = machine.network;
  const auto switch_of = [&](unsigned rank) { return network.hosts[network.placement[rank]].id; };
  manager::Distance least = manager::unreachable, most = 0;
  for (const unsigned from : members) {
    const std::vector<manager::Distance> distances = manager::distances_from(network, switch_of(from));
    for (const unsigned to : members) {
      if (to == from) continue;
      least = std::min(least, distances[switch_of(to)]);
      most = std::max(most, distances[switch_of(to)]);
    }
    if (pattern(kind).is(Share::root)) break;
  }
  const Picoseconds cycle = machine.platform.switches.cycle;
  const double link = weir::seconds((machine.platform.link.latency + cycle - Picoseconds(1)) / cycle * cycle);
  constexpr int host_links = 2;
  nearest_ = (least + host_links) * link;
  farthest_ = (most + host_links) * link;
}

std::uint64_t Bound::busiest_link_bytes(const bench::Layout& layout) const {
  if (layout.members() < 2) return 0;
  return layout.bytes() - (in_blocks_ ? layout.bytes(layout.block(0)) : 0);
}

// The busiest link may start with a near member's bytes, while the farthest pair exchanges only a block.
double Bound::seconds(const bench::Layout& layout) const {
  const std::uint64_t busiest = busiest_link_bytes(layout);
  const std::uint64_t between_two = in_blocks_ ? std::min(busiest, layout.bytes(layout.block(0))) : busiest;
  return std::max(nearest_ + static_cast<double>(busiest) / link_rate_,
                  farthest_ + static_cast<double>(between_two) / link_rate_);
}

}  // namespace weir::cli
