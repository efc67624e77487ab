#include "tests/mpi/run_case.hpp"

namespace weir::test {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class Collectives : public InEachMode {};
INSTANTIATE_TEST_SUITE_P(, Collectives, each_mode, name_mode);

TEST_P(Collectives, EveryDatatypeAndOperatorOfTheSwitch) {
  const Result result = run_in_mode({.name = "switch_types", .ranks = 3, .keys = {standard_switch}});
  EXPECT_THAT(paths_of(result), ElementsAre(Pair(offloads() ? "switch" : "offload is off", _)));
}

TEST(Arithmetic, OnlyTheFullSwitchMultiplies) {
  EXPECT_THAT(paths_of(run_case({.name = "products", .ranks = 3, .keys = {"switch.configuration=full"}})),
              ElementsAre(Pair("switch", _)));
  EXPECT_THAT(paths_of(run_case({"products", 3})), ElementsAre(Pair("operation not in this switch", _)));
}

TEST(Arithmetic, PairsOfRealsFallBack) {
  EXPECT_EQ(paths_of(run_case({"host_types"})), (Paths{{"datatype not in the switch", 8}}));
}

TEST_P(Collectives, LargeCountForms) {
  EXPECT_EQ(paths_of(run_in_mode({"large_counts", 3})), in_mode({{"switch", 30}}));
}

TEST(FullCollectives, BroadcastMoreThanTwoGibibytes) {
  const Result result =
      weir_run({"-n", "2", "--compute", "none", test_bin("mpi_cases"), "huge_broadcast", "0"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(paths_of(result), (Paths{{"switch", 1}}));
}

TEST_P(Collectives, TakeOnePathFromWhereverTheyAreCalled) {
  EXPECT_EQ(paths_of(run_in_mode({"in_finalize_callback", 3})), in_mode({{"switch", 1}}));
}

TEST_P(Collectives, OneRankIsLocalWork) {
  EXPECT_EQ(paths_of(run_in_mode({"one_rank", 1})), in_mode({{"only one rank", 60}}));
}

TEST_P(Collectives, ThoseWithoutATreeAreCounted) {
  const Result result = run_in_mode({"host_collectives"});
  EXPECT_EQ(paths_of(result), in_mode({{"not a switch collective", 9}}));
  std::map<std::string, int> bytes;
  for (const nlohmann::json& row : result.summary["collectives"]) {
    bytes[row["name"]] = row["bytes"];
    EXPECT_GT(row["seconds"], 0) << row;
  }
  EXPECT_THAT(bytes, ElementsAre(Pair("alltoall", 16), Pair("alltoallv", 3 * 16), Pair("exscan", 4),
                                 Pair("gatherv", 16), Pair("neighbor_allgather", 8), Pair("scan", 4),
                                 Pair("scatterv", 16)));
}

TEST_P(Collectives, IntercommunicatorsUseTheHosts) {
  EXPECT_EQ(paths_of(run_in_mode({"intercommunicator"})), in_mode({{"intercommunicator", 2}}));
}

TEST_P(Collectives, ThoseOfMpichItselfAreNotCounted) {
  EXPECT_EQ(paths_of(run_in_mode({"new_communicators"})), in_mode({{"switch", 1}}));
}

TEST_P(Collectives, HundredsMayBeUnderWay) {
  for (const int ranks_per_host : {1, 2}) {
    const Result result =
        run_in_mode({.name = "many_under_way", .number = 600, .ranks_per_host = ranks_per_host});
    EXPECT_EQ(paths_of(result, "allreduce"), in_mode({{"switch", 400}}));
  }
}

TEST_P(Collectives, ALateRankHoldsUpNobodyElse) {
  EXPECT_EQ(paths_of(run_in_mode({"late_rank", 5})), in_mode({{"switch", 3}}));
}

TEST(Mismatch, EachKindGivesEveryRankAnError) {
  for (int thing = 0; thing < 5; ++thing) {
    EXPECT_EQ(paths_of(run_case({.name = "mismatch", .number = thing}))["group had a mismatch"], 1);
  }
}

TEST(Mismatch, EndsTheRunByDefault) {
  const Result result = attempt_case({"fatal_mismatch"});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("collectives do not match"));
  EXPECT_THAT(result.err, HasSubstr("called bcast with root 0"));
}

void run_random(const std::string& mode, int ranks, int seed, Arguments keys, int ranks_per_host = 1) {
  const Result result = run_case({"random", ranks, mode, std::move(keys), seed, ".", ranks_per_host});
  EXPECT_EQ(paths_of(result)["switch"] > 0, mode == "switch" || mode == "auto") << result;
  EXPECT_EQ(result.summary["fabric"]["groups_left"], 0);
}

// A ring with a tail.
Arguments graph_in(const TemporaryFolder& folder) {
  return {"topology.kind=graph",
          "topology.file=" + folder.write("ring.graph",
                                          "weir-graph 1\nswitch a 2\nswitch b 2\nswitch c 1\nswitch d 2\n"
                                          "link a b\nlink b c\nlink c a\nlink c d\n")};
}

void run_random_on_each_topology(const std::string& mode, int seed) {
  const TemporaryFolder folder;
  run_random(mode, 7, seed, {});
  run_random(mode, 6, seed + 1, {standard_switch, "topology.kind=torus"});
  run_random(mode, 6, seed + 2, {"topology.kind=dragonfly"});
  run_random(mode, 7, seed + 3, graph_in(folder));
}

TEST_P(Collectives, RandomOnesMatchAPlainReference) { run_random_on_each_topology(GetParam(), 1); }

TEST_P(Collectives, RandomOnesOnSharedHosts) { run_random(GetParam(), 11, 5, {"switch.groups=3"}, 4); }

TEST(Auto, RandomCollectivesMatchAPlainReference) {
  run_random("auto", 5, 6, {});
  run_random("auto", 9, 7, {}, 2);
}

TEST(FullCollectives, RandomOnesMatchAPlainReference) {
  for (int seed = 100; seed < 200; seed += 10) {
    run_random_on_each_topology("switch", seed);
    run_random("switch", 16, seed + 4, {"switch.groups=3", "switch.windows=1"});
    run_random("switch", 24, seed + 5, {standard_switch});
    run_random("mpich", 11, seed + 6, {});
    run_random("host", 13, seed + 7, {});
    run_random("host", 14, seed + 8, {}, 4);
    run_random("auto", 15, seed + 9, {"switch.groups=3", "switch.windows=1"}, 3);
  }
}

}  // namespace
}  // namespace weir::test
