// The figures that congestion control must reach. Simulated times are exact.
#include <gtest/gtest.h>

#include <cmath>

#include "bench/congestion/apart.hpp"
#include "bench/congestion/experiments.hpp"
#include "rtl-sim/platform/resolve.hpp"

namespace weir::experiments {
namespace {

Platform under(const std::string& scheme) {
  return platform::resolve("default", {"congestion.scheme=" + scheme});
}

void expect_fair(const std::string& preset, const RandomFlows& scenario, double periods) {
  const Fairness result = apart(settle, platform::resolve(preset, {}), scenario);
  for (const Settling& phase : {result.at_first, result.after_half_have_left}) {
    EXPECT_LE(phase.periods, periods) << scenario.seed;
    EXPECT_LE(phase.flows_delivered_error, scenario.flows > 128 ? 0.03 : 0.02) << scenario.seed;
    EXPECT_GE(phase.bottlenecks, 3);
  }
}

class FairRates : public testing::TestWithParam<const char*> {};
class FullFairRates : public FairRates {};

TEST_P(FairRates, SettleInTenPeriodsAndArrive) { expect_fair(GetParam(), {32, 64, 2, 11}, 10); }

TEST_P(FullFairRates, SettleInTenPeriodsOrTwentyForAThousandFlows) {
  expect_fair(GetParam(), {64, 128, 4, 12}, 10);
  expect_fair(GetParam(), {128, 1024, 4, 13}, 20);
}

const auto presets = testing::Values("default", "oversubscribed", "torus-2d", "torus-3d", "dragonfly");
INSTANTIATE_TEST_SUITE_P(Each, FairRates, presets);
INSTANTIATE_TEST_SUITE_P(Full, FullFairRates, presets);

TEST(Incast, SparesAFlowThatOnlyPassesBy) {
  EXPECT_GE(apart(stand_by_incast, under("maxmin")).worst_period, 0.9);
  EXPECT_LT(apart(stand_by_incast, under("none")).whole, 0.5);
}

TEST(Incast, KeepsAShortQueueAndAFullLink) {
  for (const unsigned flows : {2, 9, 50, 128}) {
    const Queue queue = apart(queue_up, under("maxmin"), flows, 7);
    EXPECT_LE(queue.p99_packets, 2 + 2 * std::sqrt(flows)) << flows;
    EXPECT_GE(queue.utilisation, 0.96) << flows;
  }
  EXPECT_GT(apart(queue_up, under("none"), 9, 7).p99_packets, 50);
}

TEST(Baselines, FillALinkWithAShorterQueueThanNone) {
  for (const char* scheme : {"dcqcn", "hpcc"}) {
    const Queue queue = apart(queue_up, under(scheme), 8, 7);
    EXPECT_LT(queue.p99_packets, 40) << scheme;
    EXPECT_GE(queue.utilisation, 0.8) << scheme;
  }
}

TEST(Streaming, AnAllreduceAndTheFlowsBesideItGetTheirShares) {
  const Streaming result = apart(stream_against_flows, under("maxmin"), 1 << 20, 64);
  EXPECT_GE(result.tree, 0.9);
  EXPECT_GE(result.worst_flow, 0.9);
}

TEST(FullCompletion, OfShortFlowsBeatsTheBaselines) {
  const auto p99 = [](const char* scheme) {
    return apart(complete_flows, under(scheme), Picoseconds(4ms), 2).short_p99;
  };
  const double ours = p99("maxmin");
  EXPECT_GE(p99("none"), 10 * ours);
  EXPECT_GE(p99("dcqcn"), 2 * ours);
  EXPECT_GE(p99("hpcc"), ours);
}

}  // namespace
}  // namespace weir::experiments
