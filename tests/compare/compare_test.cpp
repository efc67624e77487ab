#include "cli/compare/statistics.hpp"
#include "tests/compare/folder.hpp"

namespace weir::test {
namespace {

using nlohmann::json;

json compare(const Folder& folder, const std::string& rest) {
  return json::parse(folder.succeed("weir compare --json " + rest).out);
}

TEST(Compare, ReportsNoNoiseAsGain) {
  const Folder folder;
  // With one rank the modes differ in nothing but their names.
  const json result = compare(folder, "--modes mpich,switch,auto --set host.noise=0.2 --out r $APP sums 20");
  EXPECT_EQ(result, folder.json("r/compare.json"));
  EXPECT_EQ(result["format"], 1);
  EXPECT_EQ(result["method"], "replay");
  ASSERT_EQ(result["modes"].size(), 3);
  for (const json& mode : result["modes"]) {
    EXPECT_GT(mode["simulated_seconds"], 20 * 300e-6);
    EXPECT_EQ(mode["gains"][0]["speedup"], 1);
    const json summary = folder.json("r/" + mode["mode"].get<std::string>() + "/summary.json");
    EXPECT_EQ(summary["collectives_mode"], mode["mode"]);
    EXPECT_EQ(summary["simulated_seconds"], mode["simulated_seconds"]);
  }
}

TEST(Compare, GivesTheTimesOfSeparateRunsWithoutCompute) {
  const Folder folder;
  const Result table =
      folder.succeed("weir compare -n 8 --compute none --modes mpich,switch --out r $APP sums 100");
  folder.succeed("weir run -n 8 --compute none --collectives switch --out alone $APP sums 100");
  const json modes = folder.json("r/compare.json")["modes"];
  EXPECT_EQ(modes[1]["simulated_seconds"], folder.json("alone/summary.json")["simulated_seconds"]);
  EXPECT_DOUBLE_EQ(modes[1]["gains"][0]["speedup"],
                   modes[0]["simulated_seconds"].get<double>() / modes[1]["simulated_seconds"].get<double>());
  for (const char* line : {"# Mode +mpich +switch\n", "Gain over mpich +- +[0-9.]+x\n",
                           "0 of 100 +100 of 100\n", "# Ceiling: "}) {
    EXPECT_THAT(table.out, testing::ContainsRegex(line));
  }
}

TEST(Compare, SetsHostAgainstAutoUnlessTold) {
  const json result = compare(Folder(), "-n 4 $APP sums 5");
  EXPECT_EQ(result["baseline"], "host");
  ASSERT_EQ(result["modes"].size(), 2);
  EXPECT_EQ(result["modes"][0]["offloaded_calls"], 0);
  EXPECT_EQ(result["modes"][1]["mode"], "auto");
  EXPECT_EQ(result["modes"][1]["replay"]["fit"], "exact");
}

TEST(Compare, ReplaysALoopThatPollsMoreOrLessOften) {
  const Folder folder;
  for (const std::string order : {"mpich,switch", "switch,mpich"}) {
    const json result = compare(folder, "-n 3 --modes " + order + " $APP polling");
    const json bare = compare(folder, "-n 3 --compute none --modes " + order + " $APP polling");
    ASSERT_EQ(result["method"], "replay") << result["why_repeated"];
    const json &first = result["modes"][0], &second = result["modes"][1];
    EXPECT_EQ(second["replay"]["fit"], "realigned");
    EXPECT_EQ(second["compute_seconds"], first["compute_seconds"]);
    const auto difference = [](const json& each) {
      return each["modes"][0]["simulated_seconds"].get<double>() -
             each["modes"][1]["simulated_seconds"].get<double>();
    };
    EXPECT_GT(difference(result) * difference(bare), 0);
  }
}

TEST(Compare, ReplaysTrainingWhoseTestsSucceedSoonerOrLater) {
  for (const std::string order : {"host,auto", "auto,host"}) {
    const json result = compare(Folder(), "-n 8 --modes " + order + " train 4");
    ASSERT_EQ(result["method"], "replay") << order << ": " << result["why_repeated"];
    EXPECT_EQ(result["modes"][1]["compute_seconds"], result["modes"][0]["compute_seconds"]);
  }
}

TEST(Compare, RepeatsRunsWhoseCallsDivergeAndGivesAnInterval) {
  const Folder folder;
  for (const auto& [scenario, why] : std::map<std::string, std::string>{
           {"by_mode", "where the recording has"}, {"work_while_waiting", "between its polls"}}) {
    const Result table = folder.succeed(
        "weir compare -n 3 --modes mpich,switch --repeat 3 --set link.latency=20us --out r --overwrite "
        "$APP " +
        scenario);
    const json result = folder.json("r/compare.json");
    ASSERT_EQ(result["method"], "repeats") << scenario;
    EXPECT_THAT(table.out, AllOf(HasSubstr("95% intervals"), HasSubstr(why), HasSubstr("x to ")));
    for (const json& mode : result["modes"]) {
      EXPECT_EQ(mode["runs_seconds"].size(), 3);
      EXPECT_LT(mode["interval_seconds"][0], mode["simulated_seconds"]);
      EXPECT_GT(mode["interval_seconds"][1], mode["simulated_seconds"]);
      EXPECT_TRUE(mode["replay"].is_null());
    }
  }
}

TEST(Compare, GivesEveryRunTheSameInputAndKeepsItsOutput) {
  const Folder folder;
  const Result result = folder.succeed("seq 100000 | weir compare --modes mpich,auto --out r wc -l");
  EXPECT_EQ(read_file(folder / "r/mpich/output.txt"), "100000\n");
  EXPECT_EQ(read_file(folder / "r/auto/output.txt"), "100000\n");
  EXPECT_THAT(result.err, HasSubstr("weir: mode auto\n100000\nweir: "));
  EXPECT_THAT(result.out, Not(HasSubstr("100000")));

  // An input that never ends, one that never comes, and none.
  for (const std::string feed : {"yes | %", "mkfifo pipe; % <>pipe", "% <&-"}) {
    std::string line = feed;
    folder.succeed(line.replace(line.find('%'), 1, "weir compare --modes mpich,auto true"));
  }
}

TEST(Compare, StopsAtARunThatFailsAndPassesOnItsStatus) {
  const Folder folder;
  const Result result = folder.type(
      "weir compare --modes mpich,switch,auto --out r sh -c '[ $WEIR_COLLECTIVES = mpich ] || exit 7'");
  EXPECT_EQ(result.status, 7);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, AllOf(HasSubstr("mode switch ended with status 7"), Not(HasSubstr("mode auto"))));
  EXPECT_EQ(folder.json("r/compare.json")["complete"], false);
  EXPECT_EQ(folder.json("r/compare.json")["modes"].size(), 1);
  EXPECT_EQ(folder.type("weir compare --modes mpich,auto ./absent").status, 2);
}

TEST(Compare, EndsAtASignalAndLeavesNothingBehind) {
  const Folder folder;
  const Result result = folder.type(
      "weir compare --modes mpich,auto sh -c 'echo $$ >pid; exec env -u LD_PRELOAD sleep 100' & "
      "until [ -s pid ]; do sleep 0.05; done; kill $!; wait $!; echo $?; kill -0 $(cat pid) || ls");
  EXPECT_EQ(result.out, "143\napp\npid\n") << result;
  EXPECT_THAT(result.err, Not(HasSubstr("mode auto")));
}

TEST(Compare, RefusesBadModesAndEarlierResultsBeforeRunningAnything) {
  const Folder folder;
  folder.write("old/compare.json", "earlier");
  folder.write("part/auto/summary.json", "earlier");
  folder.write("said/auto/output.txt", "earlier");
  for (const auto& [options, message] : std::map<std::string, std::string>{
           {"--modes mpich,swich", "did you mean 'switch'"},
           {"--modes auto,AUTO", "'auto' is named twice"},
           {"--modes auto", "at least two"},
           {"--modes mpich,auto --repeat 1", "--repeat"},
           {"--modes mpich,auto --out old", "'old/compare.json' holds earlier results"},
           {"--modes mpich,auto --out said", "'said/auto/output.txt' holds earlier results"},
           {"--modes mpich,auto --out part", "'part/auto/summary.json' holds earlier results"}}) {
    const Result result = folder.type("weir compare " + options + " touch ran");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
  EXPECT_EQ(read_file(folder / "old/compare.json"), "earlier");
}

TEST(Compare, ReplacesEarlierResultsOnlyOnceARunHasItsOwn) {
  const Folder folder;
  folder.succeed("weir compare --out r echo first && weir report r && cp -r r before");
  EXPECT_EQ(folder.type("weir compare --out r --overwrite ./typo").status, 2);
  folder.succeed("diff -r before r");

  // The old comparison and its report never stand beside a new first mode.
  EXPECT_EQ(folder
                .type("weir compare --out r --overwrite sh -c 'echo second; [ $WEIR_COLLECTIVES = host ] || "
                      "ls r >seen'")
                .status,
            0);
  EXPECT_EQ(read_file(folder / "seen"), "auto\nhost\n");
  EXPECT_EQ(read_file(folder / "r/host/output.txt"), "second\n");

  EXPECT_EQ(folder.type("weir compare --out new ./typo").status, 2);
  folder.succeed("weir compare --out new true");
}

TEST(ResultsFolder, TakesOneRunAtATime) {
  const Folder folder;
  const Result result = folder.type(
      "mkfifo go; weir run --compute none --out r sh -c 'echo >began; read line' <>go & "
      "until [ -s began ]; do sleep 0.05; done; "
      "weir run --out r touch ran; echo $?; weir compare --out r --overwrite touch ran; echo $?; "
      "echo >go; wait $!; echo $?");
  EXPECT_EQ(result.out, "2\n2\n0\n") << result;
  EXPECT_THAT(result.err, HasSubstr("another run is still using 'r'"));
  EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
  EXPECT_EQ(folder.json("r/summary.json")["command"][0], "sh");
  folder.succeed("weir compare --out r --overwrite cat <&-");
}

TEST(ResultsFolder, IsFilledThoughNobodyReadsTheOutput) {
  const Folder folder;
  for (const std::string command :
       {"run -n 2 --out r $APP sums 5", "bench barrier -n 2 --out r",
        "traffic -n 2 --pattern allreduce --out r", "compare -n 2 --out r $APP sums 5"}) {
    // The reader has gone before the command starts.
    folder.succeed("rm -rf r pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; weir " + command +
                   " >&4 2>&4; weir report r");
  }
}

TEST(ResultsFolder, SparesTheRunsInputAndASweep) {
  const Folder folder;
  folder.succeed("echo '0 1 8 0' >flows.csv; weir sweep --out s --vary n=2 -- bench barrier");
  for (const std::string command : {"run -n 2 --out . --overwrite --background flows.csv true",
                                    "traffic ./flows.csv --out . --overwrite"})
    EXPECT_THAT(folder.type("weir " + command).err, HasSubstr("which the run reads"));
  EXPECT_EQ(read_file(folder / "flows.csv"), "0 1 8 0\n");
  EXPECT_THAT(folder.type("weir run --out s --overwrite true").err, HasSubstr("'s' holds a sweep"));
}

TEST(Compare, RefusesAModeBeforeItRunsAny) {
  const Folder folder;
  const Result result = folder.type("weir compare --modes host,sharp2 --engine check touch ran");
  EXPECT_THAT(result.err, HasSubstr("mode sharp2: "));
  EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
}

// Student's t at 97.5% is 12.706 for one degree of freedom and 2.776 for four.
TEST(Statistics, AgreeWithTheTables) {
  EXPECT_NEAR(cli::estimate_mean({9, 11}).interval->high, 10 + 12.706, 1e-3);
  EXPECT_NEAR(cli::estimate_mean({1, 2, 3, 4, 5}).interval->low, 3 - 2.776 * std::sqrt(0.5), 1e-3);
  const cli::Estimate ratio = *cli::estimate_ratio({2, 24}, {1, 3});
  EXPECT_NEAR(ratio.value, 4, 1e-9);
  EXPECT_NEAR(std::log2(ratio.interval->high), 2 + 12.706, 1e-3);
  EXPECT_FALSE(cli::estimate_mean({1}).interval);
  EXPECT_FALSE(cli::estimate_ratio({1}, {0}));
}

}  // namespace
}  // namespace weir::test
