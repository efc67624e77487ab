#include "cli/launch/costs.hpp"

#include <algorithm>
#include <cmath>

#include "driver/abi/descriptors.hpp"
#include "driver/manager/distances.hpp"

namespace weir::launch {
namespace {

using manager::HostId;

// In cycles, as docs/switch.md states them.
constexpr int router_cycles = 6, unit_cycles = 12, alu_cycles = 5;

// Up to so many hosts every distance is looked at. Beyond, they grow by an eighth or are powers of two.
constexpr int hosts_in_full = 128;

// The routes between the job's hosts, which are numbered in the order of their ranks.
class Survey {
 public:
  explicit Survey(const manager::Network& network) : network_(network), farthest_(network.switches.size()) {
    for (std::size_t rank = 0; rank < network.placement.size(); rank += network.ranks_per_host) {
      hosts_.push_back(network.placement[rank]);
    }
    for (const manager::Switch& each : network.switches) ports_ = std::max(ports_, each.peers.size());
  }

  [[nodiscard]] int hosts() const { return static_cast<int>(hosts_.size()); }

  // For rising distances.
  host::Distance at(int apart) {
    host::Distance row{.hosts = apart};
    shift(row);
    block(row);
    return row;
  }

 private:
  // Calls `visit` for each switch output on a route, and gives their number.
  template <class Visit>
  int follow(int from, int to, const Visit& visit) const {
    manager::SwitchId at = network_.hosts[hosts_[from]].id;
    for (int switches = 1;; ++switches) {
      const manager::Port port = network_.switches[at].routes[hosts_[to]];
      visit(at * ports_ + port);
      const manager::Peer& peer = network_.switches[at].peers[port];
      if (!manager::is_switch(peer)) return switches;
      at = peer.id;
    }
  }

  void shift(host::Distance& row) const {
    std::vector<int> flows(network_.switches.size() * ports_);
    double all_switches = 0, all_loads = 0;
    for (int from = 0; from < hosts(); ++from) {
      const int switches =
          follow(from, (from + row.hosts) % hosts(), [&](std::size_t link) { ++flows[link]; });
      all_switches += switches;
      row.most_switches = std::max<double>(row.most_switches, switches);
    }
    for (int from = 0; from < hosts(); ++from) {
      int load = 0;
      follow(from, (from + row.hosts) % hosts(),
             [&](std::size_t link) { load = std::max(load, flows[link]); });
      all_loads += load;
      row.most_load = std::max<double>(row.most_load, load);
    }
    const auto mean = [&](double sum) { return std::round(100 * sum / hosts()) / 100; };
    row.mean_switches = mean(all_switches);
    row.mean_load = mean(all_loads);
  }

  // A tree's root is a switch whose farthest member is nearest.
  void block(host::Distance& row) {
    const int size = row.hosts + 1;
    for (int first = 0; first < hosts(); first += size) {
      const int last = std::min(first + size, hosts()) - 1;
      for (int other = first + 1; other <= last; ++other) {
        row.block_switches = std::max<double>(row.block_switches, follow(first, other, [](std::size_t) {}));
      }
    }
    for (const int member : {0, row.hosts}) {
      const std::vector<manager::Distance> distances =
          distances_from(network_, network_.hosts[hosts_[member]].id);
      std::ranges::transform(farthest_, distances, farthest_.begin(), std::ranges::max);
    }
    row.tree_depth = 1 + *std::ranges::min_element(farthest_);
  }

  const manager::Network& network_;
  std::vector<HostId> hosts_;
  std::size_t ports_ = 0;
  std::vector<manager::Distance> farthest_;  // by switch, of the hosts so far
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
                    .unit_latency = unit_cycles * cycle,
                    .alu_latency = alu_cycles * cycle,
                    .window_slots = shape.window_slots,
                    .hosts = survey.hosts(),
                    .ranks_a_host = static_cast<int>(network.ranks_per_host)};
  if (survey.hosts() > 1) costs.distances.clear();
  for (int apart = 1, next = 1; apart < survey.hosts(); ++apart) {
    const bool is_round =
        (apart & (apart + 1)) == 0 || (apart & (apart - 1)) == 0 || apart + 1 == survey.hosts();
    if (survey.hosts() > hosts_in_full && apart < next && !is_round) continue;
    costs.distances.push_back(survey.at(apart));
    next = apart + 1 + apart / 8;
  }
  return costs;
}

}  // namespace weir::launch
