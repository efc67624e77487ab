// Runs a workload, and remembers what its flows and links did.
#pragma once

#include <functional>
#include <map>

#include "congestion/oracle.hpp"
#include "rtl-sim/nic/observer.hpp"
#include "rtl-sim/traffic/run.hpp"

namespace weir::experiments {

using sim::Cycle;

inline constexpr Cycle period = hw::rate_period;
inline constexpr std::uint64_t endless = 1ULL << 39;  // bytes

struct Sample {
  Cycle at;
  double value;
};

// Samples in the order of their cycles.
using History = std::vector<Sample>;

// The value at `cycle`, or 0 before the first sample.
double value_at(const History& history, Cycle cycle);

class Witness final : private sim::Observer {
 public:
  // A flow, or a tree as its first member sees it.
  struct Stream {
    bool is_tree;
    std::size_t number;  // of a flow, in its list
    congestion::Route route;
    History allowed;    // rates
    History delivered;  // bytes so far
  };

  Witness(const Platform& platform, Rank hosts, std::uint64_t seed = 1);

  // Until `is_over` holds for the present cycle, or the workload ends.
  void run(const traffic::Workload& workload, const std::function<bool(Cycle)>& is_over);

  [[nodiscard]] congestion::Route route(Rank source, Rank destination) const;

  // Between the first and the last delivery in a span, unless that leaves out more than two of its gaps.
  [[nodiscard]] double delivered_rate(const Stream& stream, Cycle from, Cycle until) const;
  [[nodiscard]] double rate_of(double bytes, Cycle cycles) const;

  // By link.
  [[nodiscard]] std::vector<double> control_shares(Cycle from, Cycle until) const;
  [[nodiscard]] std::vector<double> capacities() const;

  const Platform& platform;
  const manager::Network network;
  std::vector<Stream> streams;
  Cycle first_start = sim::never, first_end = sim::never;  // of a flow

  bool watches_queues = false;
  History queue_steps;  // in flits, of any link; not in order

 private:
  void allowed(const sim::FlowName& flow, Cycle now, double rate) override;
  void delivered(const sim::FlowName& flow, Cycle now, std::uint64_t bytes) override;
  void queued(std::size_t link, Cycle now, std::uint64_t waiting) override;
  void left(std::size_t link, Cycle now, const sim::Packet& packet, std::uint64_t waiting) override;

  Stream& stream(const sim::FlowName& flow);
  void route_trees(const std::vector<sim::TreeFigures>& trees);

  std::map<sim::FlowName, std::size_t> numbers_;
  std::map<std::size_t, double> waiting_;
  std::vector<std::vector<Cycle>> control_;  // by link: when each such packet left
};

}  // namespace weir::experiments
