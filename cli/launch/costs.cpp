#include "cli/launch/costs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "driver/abi/descriptors.hpp"
#include "driver/manager/distances.hpp"

namespace weir::launch {
namespace {

using manager::HostId;

// In cycles, as docs/switch.md states them.
constexpr int router_cycles = 6, unit_cycles = 12, alu_cycles = 5;

// The work of a survey grows with the hosts, so a larger machine gets fewer patterns, and fewer peers in
// each.
constexpr int most_hosts_if_small = 160, most_hosts_if_middling = 512;

// The skips or sizes that are looked at: all up to `in_full`, then ever fewer, and the last.
std::vector<int> sample(int first, int last, int in_full, int steps_to_double) {
  std::vector<int> values;
  for (int value = first; value < last;) {
    values.push_back(value);
    value += value < in_full
                 ? 1
                 : std::max<int>(1, std::bit_floor(static_cast<unsigned>(value)) / steps_to_double);
  }
  if (last >= first) values.push_back(last);
  return values;
}

// The routes between the job's hosts, which are numbered in the order of their ranks.
class Survey {
 public:
  explicit Survey(const manager::Network& network) : network_(network) {
    for (std::size_t rank = 0; rank < network.placement.size(); rank += network.ranks_per_host) {
      hosts_.push_back(network.placement[rank]);
    }
    for (const manager::Switch& each : network.switches) ports_ = std::max(ports_, each.peers.size());
  }

  [[nodiscard]] int hosts() const { return static_cast<int>(hosts_.size()); }

  std::vector<host::Pattern> patterns() {
    const int in_full = is_small() ? 16 : is_large() ? 1 : 8;
    std::vector<host::Pattern> all;
    for (const int skip : sample(1, hosts() - 1, is_small() ? 64 : in_full, is_large() ? 1 : 4)) {
      const int most = static_cast<int>(host::divide_up(hosts(), skip));
      for (const int size : sample(2, most, in_full, is_large() ? 1 : 2)) {
        if (!is_large() || size <= 16 || size == most) all.push_back(of(skip, size));
      }
    }
    return all;
  }

 private:
  struct Traffic {
    double most_switches = 1, mean_switches = 1, load = 1;
  };

  [[nodiscard]] bool is_small() const { return hosts() <= most_hosts_if_small; }
  [[nodiscard]] bool is_large() const { return hosts() > most_hosts_if_middling; }

  host::Pattern of(int skip, int size) {
    const auto in_group = [&](int from, int step) {
      const int first = from - from / skip % size * skip;
      const int members = std::min<int>(size, host::divide_up(hosts() - first, skip));
      return step < members ? first + ((from - first) / skip + step) % members * skip : from;
    };
    const Traffic shifts =
        follow(size - 1, [&](int from, int step) { return (from + step * skip) % hosts(); });
    const Traffic groups = follow(size - 1, in_group), rings = follow(1, in_group);
    return {skip,
            size,
            shifts.most_switches,
            shifts.load,
            groups.most_switches,
            groups.load,
            rings.mean_switches,
            rings.load,
            tree_depth(skip, size)};
  }

  // Each host sends to `peer_of` it at each step from 1 on.
  template <class PeerOf>
  Traffic follow(int steps, const PeerOf& peer_of) {
    flows_.assign(network_.switches.size() * ports_, 0);
    const int followed = std::min(steps, is_small() ? steps : is_large() ? 3 : 15);
    int routes = 0, most_switches = 1, most_flows = followed;
    double all_switches = 0;
    for (int from = 0; from < hosts(); ++from) {
      for (int turn = 0; turn < followed; ++turn) {
        const int to = peer_of(from, 1 + (2 * turn + 1) * steps / (2 * followed));
        if (to == from) continue;
        int switches = 0;
        for (manager::Peer at{manager::Peer::Kind::switch_port, network_.hosts[hosts_[from]].id};
             is_switch(at); ++switches) {
          const manager::Port port = network_.switches[at.id].routes[hosts_[to]];
          const std::size_t link = at.id * ports_ + port;
          at = network_.switches[at.id].peers[port];
          if (is_switch(at)) most_flows = std::max(most_flows, ++flows_[link]);
        }
        ++routes;
        all_switches += switches;
        most_switches = std::max(most_switches, switches);
      }
    }
    const auto rounded = [](double value) { return std::round(100 * value) / 100; };
    return {static_cast<double>(most_switches), rounded(all_switches / std::max(1, routes)),
            rounded(1.0 * most_flows / followed)};
  }

  // A tree's root is a switch whose farthest member is nearest.
  double tree_depth(int skip, int size) {
    std::vector<manager::Distance> farthest(network_.switches.size());
    const int followed = std::min(size, is_small() ? size : 16);
    for (int turn = 0; turn < followed; ++turn) {
      const manager::SwitchId origin = network_.hosts[hosts_[turn * (size - 1) / (followed - 1) * skip]].id;
      std::vector<manager::Distance>& distances = distances_[origin];
      if (distances.empty()) distances = distances_from(network_, origin);
      std::ranges::transform(farthest, distances, farthest.begin(), std::ranges::max);
    }
    return 1 + *std::ranges::min_element(farthest);
  }

  const manager::Network& network_;
  std::vector<HostId> hosts_;
  std::size_t ports_ = 0;
  std::vector<int> flows_;  // by switch and port
  std::map<manager::SwitchId, std::vector<manager::Distance>> distances_;
};

double nanoseconds(Picoseconds time) { return std::chrono::duration<double, std::nano>(time).count(); }

}  // namespace

host::Costs costs_of(const Platform& platform, const manager::Network& network) {
  const hw::Configuration shape = platform.shape();
  const double cycle = nanoseconds(platform.switches.cycle);
  Survey survey(network);
  host::Costs costs{.overhead = nanoseconds(platform.host.overhead),
                    .gap = nanoseconds(platform.nic.gap),
                    .nic_latency = nanoseconds(platform.nic.latency),
                    .link_latency = std::ceil(nanoseconds(platform.link.latency) / cycle - 1e-9) * cycle,
                    .router_latency = router_cycles * cycle,
                    .shared_latency = nanoseconds(platform.host.shared_latency),
                    .copy = 1e9 / platform.host.copy_bandwidth,
                    .reduce = 1e9 / platform.host.reduce_bandwidth,
                    .flit_time = cycle,
                    .flit_bytes = shape.flit_bits / 8,
                    .packet_bytes = shape.packet_bytes,
                    .eager_bytes = abi::max_inline_bytes,
                    .paces = platform.congestion.scheme != congestion::SchemeKind::none ? 1 : 0,
                    .headroom = platform.congestion.scheme == congestion::SchemeKind::maxmin
                                    ? platform.congestion.headroom
                                    : 0,
                    .unit_latency = unit_cycles * cycle,
                    .alu_latency = alu_cycles * cycle,
                    .window_slots = shape.window_slots,
                    .hosts = survey.hosts(),
                    .ranks_a_host = static_cast<int>(network.ranks_per_host)};
  if (survey.hosts() > 1) costs.patterns = survey.patterns();
  return costs;
}

}  // namespace weir::launch
