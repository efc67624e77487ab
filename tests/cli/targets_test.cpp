// What the network must achieve on the default 128 hosts. These are simulated times, so they are exact.
#include <cmath>

#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

nlohmann::json rows_on_128_hosts(const std::string& arguments) {
  return json_of("weir bench --json -n 128 " + arguments)["rows"];
}

double figure(const std::string& arguments, const char* name = "seconds") {
  return rows_on_128_hosts(arguments)[0][name];
}

TEST(Targets, MpichsShortAllreduceTakesThePublishedTimeThatItWasFittedTo) {
  EXPECT_NEAR(figure("allreduce -m 8:8 --collectives mpich"), 6.01e-6, 0.01 * 6.01e-6);
}

TEST(Targets, AShortAllreduceIsCloseToOneTripThroughTheRoot) {
  const double allreduce = figure("allreduce -m 8:8");
  EXPECT_LE(allreduce, 1.4e-6);
  EXPECT_LE(allreduce, 1.35 * figure("pingpong -m 8:8"));
}

TEST(Targets, ALongAllreduceReachesLinkRate) { EXPECT_GE(figure("allreduce -m 4M:4M", "link_share"), 0.95); }

TEST(FullTargets, LongReductionsAndBroadcastsReachLinkRate) {
  for (const std::string kind : {"reduce", "bcast"})
    EXPECT_GE(figure(kind + " -m 4M:4M", "link_share"), 0.95) << kind;
}

TEST(FullTargets, AllreduceIsFourTimesMpichInTheGeometricMean) {
  const nlohmann::json offloaded = rows_on_128_hosts("allreduce"),
                       on_hosts = rows_on_128_hosts("allreduce --collectives mpich");
  ASSERT_EQ(offloaded.size(), 20);
  double logs = 0;
  for (std::size_t row = 0; row < offloaded.size(); ++row) {
    logs += std::log(on_hosts[row]["seconds"].get<double>() / offloaded[row]["seconds"].get<double>());
  }
  EXPECT_GE(std::exp(logs / 20), 4);
}

TEST(FullTargets, CollectivesOfBlocksAreTwiceMpichWhenShortAndNearTheBoundWhenLong) {
  for (const std::string kind : {"gather", "scatter", "allgather", "reduce_scatter"}) {
    EXPECT_GE(figure(kind + " -m 1K:1K --collectives mpich"), 2 * figure(kind + " -m 1K:1K")) << kind;
    EXPECT_GE(figure(kind + " -m 16M:16M", "link_share"), 1 / 1.08) << kind;
  }
}

TEST(FullTargets, FourCommunicatorsStreamSideBySide) {
  const nlohmann::json rows = rows_on_128_hosts("allreduce -m 4M:4M --communicators 4");
  ASSERT_EQ(rows.size(), 4);
  for (const nlohmann::json& row : rows) EXPECT_GE(row["share_of_rate_alone"].get<double>(), 0.90);
}

TEST(FullTargets, ANonBlockingAllreduceOverlapsASleep) {
  EXPECT_GE(figure("allreduce -m 1M:1M --overlap", "overlap"), 0.95);
}

}  // namespace
}  // namespace weir::test
