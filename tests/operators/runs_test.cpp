// Programs with custom operators, on every path.
#include <gmock/gmock.h>

#include <set>

#include "tests/support/command.hpp"

namespace weir::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string small_switch = "switch.configuration=" + source("examples/sums/switch.toml");
const std::string wide_switch = R"(switch.configuration={custom_operators = ["exact_sum", "dd_sum"]})";

Result run_case(const std::string& name, int ranks, const std::string& mode, Arguments options = {}) {
  options.insert(options.end(), {"-n", std::to_string(ranks), "--compute", "none", "--collectives", mode,
                                 test_bin("operator_cases"), name});
  Result result = weir_run(options);
  EXPECT_EQ(result.status, 0) << name << ", " << ranks << " ranks, " << mode << ": " << result;
  return result;
}

// "switch", or else the reason for the host.
std::set<std::string> paths_of(const Result& result, const std::string& collective = "allreduce") {
  std::set<std::string> paths;
  for (const auto& row : result.summary["collectives"]) {
    if (row["name"] == collective)
      paths.insert(row[row["path"] == "switch" ? "path" : "reason"].get<std::string>());
  }
  return paths;
}

TEST(ExactSumRun, IsExactInTheSwitchOfAnyTree) {
  for (const auto& [ranks, topology] : {std::pair{2, "fat-tree"}, {7, "fat-tree"}, {6, "torus"}}) {
    const Result result = run_case("exact", ranks, "switch",
                                   {"--set", ranks == 7 ? small_switch : wide_switch, "--set",
                                    std::string("topology.kind=") + topology});
    for (const char* collective : {"allreduce", "reduce", "reduce_scatter", "reduce_scatter_block"})
      EXPECT_THAT(paths_of(result, collective), ElementsAre("switch")) << collective;
  }
}

TEST(ExactSumRun, IsExactInEveryModeOnSharedHosts) {
  for (const char* mode : {"switch", "auto", "host", "mpich"})
    run_case("exact", 7, mode, {"--set", wide_switch, "--ppn", "3"});
  run_case("exact", 1, "auto");
}

TEST(ExactSumRun, RunsOnTheHostsWithAReasonIfTheSwitchCannot) {
  EXPECT_THAT(paths_of(run_case("exact", 5, "switch")), ElementsAre("operation not in this switch"));
  EXPECT_THAT(paths_of(run_case("exact", 3, "sharp3", {"--set", wide_switch})),
              ElementsAre("SHArP lacks this operator or type"));
}

TEST(ExactSumRun, ServesLocalReductionsAndIntercommunicators) { run_case("outside_collectives", 5, "auto"); }

TEST(CustomOperatorRun, MixesWithOthersInTheSwitchAndOnTheHosts) {
  EXPECT_THAT(paths_of(run_case("mixed", 7, "switch", {"--set", small_switch})), testing::Contains("switch"));
  EXPECT_THAT(
      paths_of(run_case("mixed", 5, "switch", {"--operator", source("examples/sums/saturating_sum")})),
      ElementsAre("operation not in this switch", "switch"));
}

TEST(CustomOperatorRun, FailsWhenMembersDisagree) {
  EXPECT_THAT(paths_of(run_case("disagree", 6, "switch", {"--set", small_switch})), ElementsAre("switch"));
  run_case("disagree", 4, "host");
}

TEST(CustomOperatorRun, RefusesWrongNamesAndTypes) { run_case("misuse", 2, "auto"); }

TEST(CustomOperatorRun, TheExampleBuildsWithMpiccAndPasses) {
  const TemporaryFolder folder;
  const Result built = run({bin("mpicc"), "-std=c99", "-Wall", "-Wpedantic", "-Werror",
                            source("examples/sums/main.c"), "-lm", "-o", folder / "sums"});
  ASSERT_EQ(built.status, 0) << built;
  const Result result = weir_run({"-n", "6", "--set", small_switch, folder / "sums"});
  EXPECT_THAT(result.out, AllOf(HasSubstr("exact_sum  0.10000000000000001 "), HasSubstr("passed"))) << result;
}

// The first builds the switch's RTL.
TEST(FullCustomOperatorRun, TheEnginesAgreeInEveryCycle) {
  for (const char* name : {"mixed", "exact", "disagree"}) {
    for (const int ranks : {3, 4, 13}) {
      const auto seconds = [&](const char* engine) {
        return run_case(name, ranks, "switch", {"--set", small_switch, "--engine", engine})
            .summary["simulated_seconds"];
      };
      EXPECT_EQ(seconds("check"), seconds("rtl"));
    }
  }
}

TEST(FullCustomOperatorRun, IsExactOnManyRanks) {
  for (const char* mode : {"switch", "host", "mpich"}) run_case("exact", 70, mode, {"--set", wide_switch});
}

}  // namespace
}  // namespace weir::test
