// Simulated times, in nanoseconds.
#include <sstream>

#include "tests/mpi/run_case.hpp"

namespace weir::test {
namespace {

using Times = std::map<std::string, double>;

Times times_of(const Result& result) {
  Times times;
  std::istringstream lines(result.out);
  for (std::string name; lines >> name;) lines >> times[name];
  return times;
}

class Costs : public InEachMode {};
INSTANTIATE_TEST_SUITE_P(, Costs, each_mode, name_mode);

TEST_P(Costs, LocalWorkIsChargedOnce) {
  const Times times =
      times_of(run_in_mode({.name = "local_costs",
                            .ranks = 2,
                            .keys = {"host.copy_bandwidth=10GB/s", "host.reduce_bandwidth=5GB/s"}}));
  const auto cost = [&](const std::string& name) { return times.at(name) - times.at("nothing"); };
  EXPECT_NEAR(cost("reduce"), 200'000, 0.01);
  EXPECT_NEAR(cost("short_copy"), 100, 0.01);
  EXPECT_NEAR(cost("long_copy"), 0, 0.01);
  EXPECT_NEAR(cost("strided_copy"), 100'000, 0.01);
}

Times message_times(const std::string& key) {
  return times_of(run_case({.name = "message_costs", .ranks = 2, .keys = {standard_switch, key}}));
}

// Two hosts on one switch are two links apart, so each crossing shows twice a change in the links' latency.
TEST(MessageCosts, AShortOneCrossesOnceAndALongOneThreeTimes) {
  const Times near = message_times("link.latency=102.4ns");
  const Times far = message_times("link.latency=204.8ns");
  const auto crossings = [&](const std::string& length) {
    return (far.at(length) - near.at(length)) / 204.8;
  };
  EXPECT_NEAR(crossings("8"), 1, 0.1);
  EXPECT_NEAR(crossings("10000"), 3, 0.1);
}

// At the lower bandwidth a copy would add 225 us.
TEST(MessageCosts, LongDataIsNeverCopied) {
  EXPECT_NEAR(message_times("host.copy_bandwidth=1GB/s").at("250000"),
              message_times("host.copy_bandwidth=10GB/s").at("250000"), 200);
}

TEST(Overlap, AnOffloadedCollectiveNeedsNoFurtherCall) {
  EXPECT_LT(times_of(run_case({"overlap"})).at("wait"), 200);
  EXPECT_GT(times_of(run_case({"overlap", 4, "mpich"})).at("wait"), 5000);
}

// Libraries that libfabric links sleep while they load.
TEST(Clock, InitTakesNoTime) { EXPECT_LT(times_of(run_case({"started"})).at("started"), 1000); }

TEST(Clock, RunsRepeatExactly) {
  const CaseRun run{.name = "random", .ranks = 5, .number = 9};
  const nlohmann::json first = run_case(run).summary;
  const nlohmann::json second = run_case(run).summary;
  EXPECT_EQ(first["simulated_seconds"], second["simulated_seconds"]);
  EXPECT_EQ(first["collectives"], second["collectives"]);
}

}  // namespace
}  // namespace weir::test
