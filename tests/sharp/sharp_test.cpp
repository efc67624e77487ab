// The SHArP-like modes, as a user meets them. `weir bench` validates every result.
#include "tests/compare/folder.hpp"

namespace weir::test {
namespace {

using nlohmann::json;

json rows(const std::string& mode, const std::string& rest) {
  return json_of("weir bench --json --collectives " + mode + " " + rest)["rows"];
}

double microseconds(const json& row) { return row["seconds"].get<double>() * 1e6; }

std::ptrdiff_t count_together(const json& found, const std::string& reason) {
  return std::count_if(found.begin(), found.end(),
                       [&](const json& row) { return row["together_reason"] == reason; });
}

// It guards the fit, and validates nothing.
TEST(Sharp, Sharp1KeepsItsFitToThePublishedPoints) {
  const json found = rows("sharp1", "allreduce -n 128 -m 8:4K --factor 512");
  EXPECT_NEAR(microseconds(found.at(0)), 2.83, 0.05 * 2.83);
  EXPECT_NEAR(microseconds(found.at(1)), 14.48, 0.05 * 14.48);
  for (const json& row : found) EXPECT_EQ(row["path"], "switch");
}

TEST(Sharp, TheOthersAddNoLatency) {
  const double own = microseconds(rows("switch", "allreduce -n 16 -m 8:8")[0]);
  for (const char* mode : {"sharp2", "sharp3"})
    EXPECT_NEAR(microseconds(rows(mode, "allreduce -n 16 -m 8:8")[0]), own, 0.006);  // a cycle
}

TEST(Sharp, WeirIsAsFastWhereSharpPipelines) {
  const std::string calls = "allreduce -n 16 -m 1K:8K";
  const json own = rows("switch", calls), other = rows("sharp2", calls);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_LT(microseconds(own.at(i)), 1.03 * microseconds(other.at(i)));
}

void expect_streams(const std::string& hosts) {
  EXPECT_GE(rows("sharp2", "allreduce -m 4M:4M -n " + hosts).at(0)["link_share"], 0.94);
  EXPECT_GE(rows("sharp3", "allreduce -m 4M:4M -n " + hosts).at(0)["link_share"], 0.94);
  const json four = rows("sharp3", "allreduce -m 4M:4M --communicators 4 -n " + hosts);
  ASSERT_EQ(four.size(), 4);
  for (const json& row : four) {
    EXPECT_EQ(row["together_path"], "switch");
    EXPECT_GE(row["link_share"].get<double>() * row["share_of_rate_alone"].get<double>(), 0.94);
  }
}

TEST(Sharp, StreamsNearLinkRate) { expect_streams("32"); }
TEST(FullSharp, StreamsNearLinkRateOn128Hosts) { expect_streams("128"); }

TEST(Sharp, PayloadAndOutstandingOperationsBoundTheRate) {
  const std::string call =
      "allreduce -n 4 -m 8K:8K --set 'collectives.rules=all switch' --set link.latency=5us";
  // Each round of the slots crosses two links, and all else is short.
  EXPECT_NEAR(microseconds(rows("sharp2", call)[0]), 10, 3);
  EXPECT_NEAR(microseconds(rows("sharp2", call + " --set sharp.outstanding=2")[0]), 40, 4);
  EXPECT_NEAR(microseconds(rows("sharp2", call + " --set sharp.payload=512")[0]), 20, 3);
}

TEST(Sharp, StreamingTreesAreCounted) {
  const std::string four =
      "allgather -n 16 -m 64K:64K --communicators 4 --set 'collectives.rules=all switch'";
  EXPECT_EQ(count_together(rows("sharp2", four), "no stream window free"), 3);
  EXPECT_EQ(count_together(rows("sharp3", four), "no stream window free"), 0);
  EXPECT_EQ(count_together(rows("sharp3", four + " --set sharp.streaming_trees=3"), "no stream window free"),
            1);
  EXPECT_EQ(count_together(rows("sharp3", four + " --set sharp.trees=2"), "group table full"), 2);
}

TEST(Sharp, AnIdleTreeGivesWayAndABusyOneLeavesTheOthersToPipeline) {
  const json found = rows("sharp2", "allreduce -n 16 -m 1M:1M --communicators 2");
  for (const json& row : found) {
    EXPECT_GT(row["link_share"], 16.0 / 17);  // more than packets of 1 KiB can reach
    EXPECT_EQ(row["together_path"], "switch");
  }
  EXPECT_LT(std::min(found.at(0)["share_of_rate_alone"], found.at(1)["share_of_rate_alone"]), 0.98);
}

TEST(Sharp, WhatALimitExcludesRunsAsUnderHost) {
  const std::vector<std::array<std::string, 3>> cases{
      {"sharp3", "gather -m 1K:1K", "SHArP lacks this collective"},
      {"sharp1", "allgather -m 64K:64K", "SHArP lacks this collective"},
      {"sharp2", "reduce_scatter -m 8K:8K", "too short for SHArP to stream"},
      {"sharp3", "allreduce -m 8:8 --op product --platform full", "SHArP lacks this operator or type"},
      {"sharp1", "allreduce -m 64K:64K", "the hosts are faster"}};
  for (const auto& [mode, call, reason] : cases) {
    const json row = rows(mode, call + " -n 8")[0], on_hosts = rows("host", call + " -n 8")[0];
    EXPECT_EQ(row["reason"], reason) << call;
    EXPECT_EQ(row["algorithm"], on_hosts["algorithm"]) << call;
    EXPECT_NEAR(microseconds(row), microseconds(on_hosts), 0.02 * microseconds(on_hosts)) << call;
  }
}

TEST(Sharp, ServesRanksThatShareAHost) {
  EXPECT_EQ(
      rows("sharp2", "allreduce -n 16 --ppn 4 -m 8:256K --factor 32 --set 'collectives.rules=all switch'")
          .at(3)["path"],
      "switch");
}

TEST(Sharp, APresetCanBePrintedEditedAndRun) {
  const Folder folder;
  folder.succeed("weir info --print sharp2 | sed 's/bcast, //' > mine.toml");
  const Result result =
      folder.succeed("weir bench bcast -n 4 -m 8:8 --collectives sharp --platform mine.toml");
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("SHArP lacks this collective"), HasSubstr("SHArP's limits on Weir's links")));
  EXPECT_THAT(folder.type("weir run --collectives sharp2 --engine rtl true").err, HasSubstr("has no RTL"));
}

TEST(Sharp, AReplayKeepsEditedLimits) {
  const Folder folder;
  folder.succeed("weir run -n 4 --collectives sharp1 --set sharp.latency=9us --out a $APP sums 5");
  folder.succeed("weir run --replay a --out b");
  EXPECT_EQ(folder.json("b/summary.json")["simulated_seconds"],
            folder.json("a/summary.json")["simulated_seconds"]);
}

TEST(Sharp, CompareBringsSharp2WithSharp1) {
  const Folder folder;
  const Result result =
      folder.succeed("weir compare -n 4 --compute none --modes sharp1,switch --out r $APP sums 20");
  EXPECT_THAT(result.out, AllOf(testing::ContainsRegex("# Mode +sharp1 +sharp2 +switch\n"),
                                HasSubstr("Gain over sharp2"), HasSubstr("no measurement of SHArP")));
  const json modes = folder.json("r/compare.json")["modes"];
  EXPECT_GT(modes.at(0)["simulated_seconds"], modes.at(1)["simulated_seconds"]);
  EXPECT_THAT(folder.succeed("weir compare -n 4 --compute none --modes sharp1 $APP sums 1").out,
              testing::ContainsRegex("# Mode +sharp1 +sharp2\n"));
}

TEST(Sharp, TheComparisonWritesEveryTimeAndOverwritesNothing) {
  const Folder folder;
  EXPECT_THAT(folder.succeed("weir-sharp all.csv 16 default barrier").out, HasSubstr("at 0 of 1 points"));
  EXPECT_THAT(read_file(folder.path() / "all.csv"), HasSubstr("\n1,16,16,default,barrier,0,sharp3,"));
  EXPECT_THAT(folder.type("weir-sharp all.csv").err, HasSubstr("all.csv exists"));
}

}  // namespace
}  // namespace weir::test
