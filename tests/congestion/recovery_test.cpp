// Nothing may leave a flow stuck, or a share wrong for good.
#include <gtest/gtest.h>

#include "bench/congestion/witness.hpp"
#include "rtl-sim/platform/resolve.hpp"

namespace weir::experiments {
namespace {

constexpr Rank hosts = 16;
constexpr double capacity = 0.98;

// After the trouble, flows on every host's links must be offered exactly what an unused network offers.
void expect_recovery(const Platform& platform, traffic::Workload workload, Picoseconds over_by) {
  constexpr std::uint64_t probe_bytes = 40 << 20;
  traffic::Flows probes;
  for (Rank host = 0; host < hosts; ++host)
    probes.push_back({host, (host + 1) % hosts, probe_bytes, over_by});
  workload.parts.emplace_back(probes);
  Witness witness(platform, hosts);
  const Cycle from = over_by / platform.switches.cycle;
  const Cycle until = from + 3 * period + 40 * (platform.link.latency / platform.switches.cycle);
  witness.run(workload, [&](Cycle now) { return now > until; });

  unsigned probed = 0;
  for (const Witness::Stream& stream : witness.streams) {
    ASSERT_FALSE(stream.allowed.empty());
    const bool is_probe = stream.allowed.front().at > from;
    EXPECT_NEAR(stream.allowed.back().value, is_probe ? capacity : 0, 0.001) << stream.allowed.back().at;
    probed += is_probe ? 1 : 0;
  }
  EXPECT_EQ(probed, hosts);
}

traffic::Flows churn(unsigned count, std::uint64_t most_bytes, Picoseconds within) {
  Random random(count);
  traffic::Flows flows;
  while (flows.size() < count) {
    flows.push_back({random.below(hosts), random.below(4), 1 + random.below(most_bytes),
                     Picoseconds(random.below(within.count()))});
  }
  return flows;
}

TEST(Recovery, FromFlowsThatEndAtAnyMoment) {
  expect_recovery(platform::resolve("torus-2d", {}), {hosts, {churn(600, 200'000, 300us)}}, 3ms);
}

TEST(Recovery, FromAnswersThatComePeriodsLate) {
  expect_recovery(platform::resolve("default", {"link.latency=30us"}), {hosts, {churn(40, 400'000, 100us)}},
                  20ms);
}

TEST(Recovery, FromAnswersThatAreStuckBehindShortMessages) {
  traffic::Workload workload{hosts, {churn(40, 400'000, 50us)}};
  workload.parts.emplace_back(churn(20'000, 2'000, 20us));
  expect_recovery(platform::resolve("default", {}), workload, 3ms);
}

TEST(Recovery, FromMoreFlowsThanTheCountersHold) {
  traffic::Flows flows;
  for (Rank flow = 0; flow < 20'000; ++flow) flows.push_back({1 + flow % (hosts - 1), 0, 9'000, {}});
  expect_recovery(platform::resolve("default", {}), {hosts, {flows}}, 80ms);
}

TEST(Recovery, FromTreesOfEveryKind) {
  using enum hw::Collective;
  traffic::Workload workload{hosts, {churn(40, 400'000, 100us)}};
  for (const hw::Collective kind : {bcast, reduce, gather, scatter, allgather, reduce_scatter}) {
    workload.parts.emplace_back(
        traffic::CollectivePattern{kind, 300'000, 2, hw::Operator::sum, hw::ElementType::int64, 1, hosts});
  }
  expect_recovery(platform::resolve("default", {}), workload, 3ms);
}

}  // namespace
}  // namespace weir::experiments
