#include "bench/congestion/experiments.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/topology/topology.hpp"
#include "rtl-sim/traffic/run.hpp"
#include "rtl-sim/traffic/times.hpp"

namespace weir::experiments {

Completion complete_flows(const Platform& platform, Picoseconds duration, std::uint64_t seed) {
  constexpr Rank hosts = 128;
  const traffic::Workload workload{hosts,
                                   {traffic::Arrivals{traffic::Sizes::named("hadoop"), 0.58, 1},
                                    traffic::Arrivals{traffic::Sizes(500'000), 0.02, 60}},
                                   2ms,
                                   duration,
                                   seed};
  std::vector<Picoseconds> shorts, longs;
  const auto on_flow = [&](const traffic::FlowRecord& flow) {
    if (flow.bytes < 100'000) shorts.push_back(flow.finish - flow.start);
    if (flow.bytes >= 1'000'000) longs.push_back(flow.finish - flow.start);
  };
  const traffic::Outcome outcome = traffic::run(
      workload, platform, sim::build_network(platform, hosts, "packed", seed), {.on_flow = on_flow});
  const auto of_short = traffic::times_of(shorts), of_long = traffic::times_of(longs);
  if (!of_short || !of_long) throw std::runtime_error("no flows finished: " + outcome.failure);
  const std::optional<traffic::Times>& bursts = outcome.parts.back().completion;
  return {seconds(of_short->median), seconds(of_short->p99), of_long->mean_seconds, seconds(of_long->p99),
          bursts ? seconds(bursts->p99) : 0};
}

}  // namespace weir::experiments
