// Flows and patterns, against times and rates worked out by hand.
#include "tests/traffic/traffic.hpp"

namespace weir::test {
namespace {

Ps completion(const Json& figures, const std::string& statistic = "max") {
  return picoseconds(figures.at("completion").at(statistic + "_seconds"));
}

double share(const Json& figures, const char* which) { return figures.at(which).at("link_share"); }

TEST(Mix, ASaturatingLoopCannotStarveABatchForEver) {
  const Json loop = workload(
      "-n 64 --platform torus-2d --duration 5us --pattern tornado --load 1 --size 1KiB --pattern "
      "permutation" +
      unpaced);
  EXPECT_THAT(loop.at("notes").dump(), HasSubstr("it was switched off"));
}

TEST(Flows, TakeTheCyclesOfTheirLinksAndRouters) {
  EXPECT_EQ(completion(workload("/dev/stdin", "0 1 0 0")), seen(0, 1, 1));
  EXPECT_EQ(completion(workload("/dev/stdin", "3 3 1 0")), seen(0, 1, 2));
  EXPECT_EQ(completion(workload("/dev/stdin", "0 31 1KiB 1.5us")), seen(1500 * ns, 3, 17) - 1500 * ns);
  EXPECT_EQ(completion(workload("/dev/stdin", "0 1 8KiB 3600s")), seen(0, 1, 2 * 65));
}

TEST(Flows, LongOnesAreOfferedAndFetched) {
  const Json all = report("/dev/stdin" + unpaced, "0 1 1MiB 0").at("traffic"),
             figures = all.at("workloads").at(0);
  const Ps time = in_nic(seen(0, 1, 1)) + crossing(1, 1) + crossing(1, 256 * 65) + nic_latency;
  EXPECT_EQ(completion(figures), time);
  EXPECT_NEAR(figures.at("delivered").at("bytes_per_second").get<double>(), 1e12 * (1 << 20) / time, 1);
  EXPECT_NEAR(share(figures, "delivered"), 256.0 * 65 * cycle / time, 1e-9);
  EXPECT_EQ(all.at("data_packets"), 256);
  EXPECT_EQ(all.at("link_packets"), 2 * (256 + 2));
  EXPECT_EQ(all.at("simulated_cycles"), (time + cycle - 1) / cycle);
}

TEST(Flows, StartInTheOrderOfTheirTimesNotOfTheFile) {
  const Json figures = workload("/dev/stdin", "0 1 0 5.12us\n0 1 0 0");
  EXPECT_EQ(completion(figures), seen(0, 1, 1));
}

TEST(Batch, OfAnIncastTakesTurnsOnOneLink) {
  const Json figures = workload("--pattern incast -n 8 --size 4KiB");
  EXPECT_EQ(completion(figures, "median"), seen(0, 1, 4 * 65));
  EXPECT_EQ(completion(figures), seen(0, 1, 7 * 65));
}

TEST(Batch, KeepsItsLinkBusyThroughAFullSendQueue) {
  const Json figures = workload("--pattern tornado -n 4 --size 1KiB --count 3000" + unpaced);
  EXPECT_EQ(completion(figures), seen(0, 1, 3000 * 17));
  EXPECT_EQ(figures.at("data_packets"), 4 * 3000);
}

TEST(OpenLoop, AtALowLoadHasTheLatencyOfAnIdleFabric) {
  for (const auto& [size, flits] : {std::pair("0", 1), {"1KiB", 17}}) {
    const Json figures =
        workload(std::string("--pattern uniform -n 16 --load 0.02 --duration 100000cycles --size ") + size);
    const double expected = 16 * 100'000 * 0.02 / flits;
    EXPECT_NEAR(figures.at("offered").at("count").get<double>(), expected, 5 * std::sqrt(expected));
    EXPECT_NEAR(share(figures, "offered"), 0.02, 0.002);
    EXPECT_NEAR(share(figures, "delivered"), share(figures, "offered"), 0.0002);
    EXPECT_EQ(picoseconds(figures.at("latency").at("median_seconds")), seen(0, 1, flits));
    EXPECT_EQ(figures.at("notes").size(), 0);
  }
}

// A sender makes a message every cycle and its NIC takes one every two, so message k waits for k cycles. Most
// of them wait outside the send queue.
TEST(OpenLoop, CountsTheWaitOfASaturatedSource) {
  const Json figures = workload(
      "--pattern tornado -n 2 --load 1 --size 0 --warmup 1000cycles --duration 30000cycles --set "
      "nic.gap=10.24ns" +
      unpaced);
  EXPECT_EQ(figures.at("offered").at("count"), 2 * 30'000);
  EXPECT_NEAR(share(figures, "delivered"), 0.5, 1e-9);
  EXPECT_EQ(picoseconds(figures.at("latency").at("max_seconds")), seen(0, 1, 1) + 30'999 * cycle);
  EXPECT_NEAR(picoseconds(figures.at("latency").at("mean_seconds")), seen(0, 1, 1) + 15'999.5 * cycle, 1);
  EXPECT_THAT(figures.at("notes").dump(), AllOf(HasSubstr("saturated"), HasSubstr("nic.gap")));
}

TEST(OpenLoop, OfAnIncastDeliversOneLinksWorth) {
  for (const std::string size : {"1KiB", "16KiB"}) {
    const std::string options = "--pattern incast -n 5 --load 0.9 --duration 400us --size " + size;
    EXPECT_NEAR(share(workload(options + unpaced), "delivered"), 0.25, 0.003);
    EXPECT_NEAR(share(workload(options), "delivered"), 0.98 / 4, 0.003);
  }
}

TEST(OpenLoop, RepeatsWithItsSeedOnly) {
  const std::string options = "--pattern uniform -n 20 --load 0.4 --size 256 --duration 10us";
  EXPECT_EQ(workload(options), workload(options + " --seed 1"));
  EXPECT_NE(workload(options), workload(options + " --seed 2"));
}

// The count is recorded, not derived: any machine, and any later Weir, must draw the same traffic.
TEST(OpenLoop, DrawsTheSameTrafficEverywhere) {
  EXPECT_EQ(workload("--pattern uniform -n 64 --load 0.5 --size 1KiB").at("offered").at("count"), 18'380);
}

TEST(CollectivePattern, EachIsValidatedInItsOwnSlotsAndInAWindow) {
  for (const std::string name :
       {"bcast", "reduce", "allreduce", "gather", "scatter", "allgather", "reduce_scatter"}) {
    for (const int size : {8 * 21, 8 * 21 * 600}) {
      const Json all = report("-n 21 --count 3 --pattern " + name + " --size " + std::to_string(size));
      EXPECT_EQ(all.at("traffic").at("workloads").at(0).at("delivered").at("bytes"), 3 * size);
      EXPECT_EQ(all.at("collectives").at(0).at("name"), name);
      EXPECT_EQ(all.at("collectives").at(0).at("calls"), 3);
    }
  }
}

TEST(CollectivePattern, TakesEachOperatorAndType) {
  for (const std::string arithmetic :
       {"product --type float32", "min --type int8", "max --type uint16", "logical_and --type int32",
        "logical_xor --type uint8", "bit_xor --type uint64"}) {
    EXPECT_EQ(
        workload("--pattern allreduce -n 11 --platform full --op " + arithmetic).at("delivered").at("count"),
        1);
  }
}

TEST(CollectivePattern, LeavesOutTheSetUpAndChargesTheHosts) {
  for (const std::string pattern : {"barrier", "allreduce --size 64KiB"}) {
    const std::string options = std::string(unpaced).append(" -n 32 --count 3 --pattern ").append(pattern);
    const Json figures = workload(options);
    EXPECT_EQ(completion(figures, "mean"), completion(figures));
    EXPECT_EQ(completion(workload(options + " --set manager.latency=1ms")), completion(figures));
    EXPECT_EQ(completion(workload(options + " --set host.overhead=" + std::to_string(overhead + 100 * cycle) +
                                  "ps")),
              completion(figures) + 2 * 100 * cycle);
  }
}

TEST(CollectivePattern, CountsTheCallsThatTheSwitchesRefuse) {
  const Json figures =
      workload("--pattern barrier -n 4 --groups 3 --members 4 --count 5 --set switch.groups=2");
  EXPECT_EQ(figures.at("completion").at("count"), 10);
  EXPECT_EQ(figures.at("notes").at(0), "the switches refused 5 of 15 calls: a group table was full");
}

TEST(Mix, KeepsTheOpenLoopOnUntilTheCollectivesAreThrough) {
  const std::string collective = "-n 16 --pattern allreduce --size 64KiB --count 20";
  const Json parts =
      report(collective + " --pattern uniform --load 0.5 --duration 1us").at("traffic").at("workloads");
  EXPECT_GT(completion(parts.at(0), "median"), completion(workload(collective)) * 5 / 4);
  EXPECT_GT(parts.at(1).at("data_packets"), 50 * parts.at(1).at("offered").at("count").get<int>());
}

}  // namespace
}  // namespace weir::test
