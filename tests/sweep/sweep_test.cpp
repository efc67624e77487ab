#include <csignal>
#include <random>

#include "tests/sweep/sweeping.hpp"

namespace weir::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;
using testing::UnorderedElementsAre;

class Sweep : public Sweeping {
 protected:
  nlohmann::json rows_of(const std::string& arguments) const {
    const Result result = weir_sweep("--json " + arguments);
    EXPECT_EQ(result.status, 0) << result;
    return nlohmann::json::parse(result.out)["rows"];
  }

  void expect_refusal(const std::string& arguments, const std::string& message) const {
    const Result result = weir_sweep(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
};

TEST_F(Sweep, EachRowIsWhatItsCommandGivesAlone) {
  const nlohmann::json rows =
      rows_of("-j 2 --vary n=2,3 --vary link.latency=100ns,1us -- weir bench allreduce -m 16 -i 1");
  ASSERT_EQ(rows.size(), 8);
  const nlohmann::json alone = json_of("weir bench allreduce -m 16 -i 1 -n 3 --set link.latency=1us --json");
  EXPECT_EQ(rows[7]["n"], 3);
  EXPECT_EQ(rows[7]["link.latency"], "1us");
  EXPECT_EQ(rows[7]["seconds"], alone["rows"][1]["seconds"]);
  EXPECT_LT(rows[5]["seconds"], rows[7]["seconds"]);
  const Lines csv = lines_of("out/sweep.csv");
  ASSERT_EQ(csv.size(), 9);
  EXPECT_THAT(csv[0], StartsWith("n,link.latency,bytes,iterations,seconds,"));
  EXPECT_THAT(csv[8], AllOf(StartsWith("3,1us,16,1," + rows[7]["seconds"].dump()),
                            testing::EndsWith(",0,,points/1-1")));
  EXPECT_THAT(read_file(folder / "out/plots/seconds-by-bytes.svg"),
              AllOf(HasSubstr("n=3, link.latency=1us"), HasSubstr("bound")));
}

TEST_F(Sweep, RunsAndTrafficHaveTheirFigures) {
  const nlohmann::json runs = rows_of("--vary collectives=switch,mpich -- run -n 4 --compute none cg 200");
  EXPECT_GT(runs.at(0)["switch_calls"], 0);
  EXPECT_EQ(runs.at(1)["switch_calls"], 0);
  EXPECT_TRUE(has("out/plots/simulated_seconds-by-collectives.svg"));
  const nlohmann::json loads = rows_of("--overwrite --vary load=0.1,0.5 -- traffic -n 4 --pattern uniform");
  EXPECT_GT(loads.at(1)["delivered.bytes"], loads.at(0)["delivered.bytes"]);
  EXPECT_TRUE(has("out/plots/latency.mean_seconds-by-load.svg"));
  EXPECT_FALSE(has("out/plots/simulated_seconds-by-collectives.svg"));
}

TEST_F(Sweep, AComparisonHasARowForEachModeWithItsGain) {
  const nlohmann::json rows = rows_of("--vary n=2,4 -- compare --modes mpich,switch --compute none cg 200");
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[3]["mode"], "switch");
  EXPECT_NEAR(rows[3]["speedup_over_mpich"],
              rows[2]["simulated_seconds"].get<double>() / rows[3]["simulated_seconds"].get<double>(), 1e-9);
  EXPECT_THAT(read_file(folder / "out/plots/speedup_over_mpich-by-n.svg"), HasSubstr("mode=switch"));
}

TEST_F(Sweep, AKilledComparisonLeavesNoProcessEither) {
  folder.write("hold-a", "");
  sweep::Child killed = start_sweep("--vary x=a -- compare --modes mpich,switch sh job.sh {x}");
  ASSERT_TRUE(eventually([&] { return has_begun("a") || killed.status(); }));
  killed.signal(SIGKILL);
  EXPECT_EQ(killed.wait(), 128 + SIGKILL);
  EXPECT_TRUE(eventually([&] { return is_deserted(); }));
  EXPECT_THAT(lines_of("began"), ElementsAre("a"));
}

TEST_F(Sweep, AKilledOneLeavesNoProcessAndResumesWithWhatWasUnfinished) {
  for (const int signal : {SIGKILL, SIGINT}) {
    remove("out");
    remove("began");
    folder.write("hold-c", "");
    sweep::Child first = start_sweep("--vary x=a,b,c,d" + job);
    ASSERT_TRUE(eventually([&] { return has_begun("c"); }));
    first.signal(signal);
    EXPECT_EQ(first.wait(), 128 + signal);
    EXPECT_TRUE(eventually([&] { return is_deserted(); }));
    remove("hold-c");
    EXPECT_EQ(rows_of("--vary x=a,b,c,d" + job).size(), 4);
    EXPECT_THAT(lines_of("began"), ElementsAre("a", "b", "c", "c", "d"));
  }
}

TEST_F(Sweep, KillsAtAnyMomentLoseNothingAndRepeatNoFinishedPoint) {
  const std::string arguments = "-j 3 --vary x=0..23" + job;
  std::mt19937 random(1);
  std::map<std::string, std::ptrdiff_t> starts_when_done;
  for (int round = 0; round < 16; ++round) {
    sweep::Child killed = start_sweep(arguments);
    const std::size_t begun = lines_of("began").size();
    if (round % 2 == 1) eventually([&] { return lines_of("began").size() > begun || killed.status(); });
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 60));
    killed.signal(SIGKILL);
    killed.wait();
    for (int x = 0; x < 24; ++x) {
      const std::string name = std::to_string(x);
      if (has("out/points/" + name + ".json"))
        starts_when_done.emplace(name, std::ranges::count(lines_of("began"), name));
    }
  }
  const nlohmann::json rows = rows_of(arguments);
  ASSERT_EQ(rows.size(), 24);
  for (int x = 0; x < 24; ++x) EXPECT_EQ(rows[x]["x"], x);
  for (const auto& [name, starts] : starts_when_done)
    EXPECT_EQ(std::ranges::count(lines_of("began"), name), starts);
  EXPECT_TRUE(eventually([&] { return is_deserted(); }));
}

TEST_F(Sweep, AChangedOneIsNoticedAndOnlyAddedValuesAreRun) {
  rows_of("--vary x=a,b" + job);
  const Lines before = lines_of("out/sweep.csv");
  expect_refusal("--vary x=a" + job, "it also has x=b");
  expect_refusal("--vary x=a,b --vary n=1,2" + job, "it varies x");
  expect_refusal("--vary x=a,b" + job + " more", "its command is 'run --compute none sh job.sh {x}'");
  folder.write("job.sh", read_file(folder / "job.sh") + "\n");
  expect_refusal("--vary x=a,b,c" + job, "'job.sh' has changed");
  EXPECT_EQ(lines_of("out/sweep.csv"), before);
  EXPECT_EQ(rows_of("--allow-changed-files --vary x=c,b,a" + job).size(), 3);
  EXPECT_THAT(lines_of("began"), ElementsAre("a", "b", "c"));
  EXPECT_EQ(rows_of("--overwrite --vary x=a" + job).size(), 1);
  EXPECT_THAT(lines_of("began"), ElementsAre("a", "b", "c", "a"));
}

TEST_F(Sweep, NeitherOthersFilesNorARunningSweepAreOverwritten) {
  folder.write("out/plots/mine.svg", "mine");
  expect_refusal("--overwrite --vary x=a" + job, "is in the way");
  EXPECT_EQ(read_file(folder / "out/plots/mine.svg"), "mine");
  remove("out");
  folder.write("hold-a", "");
  sweep::Child first = start_sweep("--vary x=a" + job);
  ASSERT_TRUE(eventually([&] { return has_begun("a"); }));
  expect_refusal("--overwrite --vary x=a" + job, "still running");
  remove("hold-a");
  EXPECT_EQ(first.wait(), 0);
}

TEST_F(Sweep, OverwritingDeletesOnlyWhatASweepMade) {
  rows_of("--vary x=a,b" + job);
  const Lines mine{"plots/mine.pdf", "plots/sorted-by-x.svg", "slurm/submit.sh", "slurm/7.log",
                   "points/notes.json"};
  for (const std::string& name : mine) folder.write("out/" + name, "mine");
  folder.write("out/plots/simulated_seconds-by-x-final.svg",
               read_file(folder / "out/plots/simulated_seconds-by-x.svg"));
  for (const std::string name : {"slurm/task.sh", "slurm/7_0.log"}) folder.write("out/" + name, "");
  ASSERT_EQ(type("weir report out", {.folder = folder.path()}).status, 0);

  rows_of("--overwrite --vary y=a -- run --compute none sh job.sh {y}");
  for (const std::string& name : mine) EXPECT_EQ(read_file(folder / ("out/" + name)), "mine") << name;
  EXPECT_TRUE(has("out/plots/simulated_seconds-by-x-final.svg"));
  for (const std::string name : {"plots/simulated_seconds-by-x.svg", "slurm/task.sh", "slurm/7_0.log",
                                 "points/1", "points/1.json", "points/1.out", "points/1.err", "report.html"})
    EXPECT_FALSE(has("out/" + name)) << name;

  for (const std::string& name : mine) remove("out/" + name);
  folder.write("out/report.html", "mine");
  rows_of("--overwrite --vary x=a" + job);
  EXPECT_FALSE(has("out/slurm"));
  EXPECT_TRUE(has("out/report.html"));
}

TEST_F(Sweep, RebuildingWeirLeavesTheOtherPointsToRun) {
  const std::string arguments = "--vary x=a,b,c" + job;
  folder.write("job.sh", "echo $1 >>began; cp --remove-destination job.sh own/bin/weir");
  prefix =
      "mkdir -p own/bin; cp \"$0/weir\" own/bin; ln -s \"$0/../lib\" \"$0/../share\" own; "
      "PATH=\"$PWD/own/bin:$PATH\"; ";
  const Result result = weir_sweep(arguments);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("Weir was rebuilt"), HasSubstr("2 still to run"), Not(HasSubstr("failed"))));
  prefix.clear();
  EXPECT_EQ(rows_of(arguments).size(), 3);
  EXPECT_THAT(lines_of("began"), ElementsAre("a", "b", "c"));
}

TEST_F(Sweep, AFailureIsARowAndIsRetriedOnlyOnRequest) {
  folder.write("fail-b", "");
  for (int round = 0; round < 2; ++round) EXPECT_EQ(weir_sweep("--vary x=a,b,c" + job).status, 1);
  EXPECT_THAT(lines_of("out/sweep.csv").at(2), testing::ContainsRegex("^b,+3,.*rank 0"));
  remove("fail-b");
  remove("out/points/2");
  EXPECT_EQ(rows_of("--retry-failed --vary x=a,b,c" + job).size(), 3);
  EXPECT_THAT(lines_of("began"), UnorderedElementsAre("a", "b", "c", "b", "c"));
}

TEST_F(Sweep, ARunThatOverrunsIsEnded) {
  folder.write("hold-a", "");
  EXPECT_EQ(weir_sweep("--timeout 300ms --vary x=a" + job).status, 1);
  EXPECT_EQ(lines_of("out/sweep.csv").at(1), "a,124,it ran past --timeout,points/0");
  EXPECT_TRUE(is_deserted());
}

TEST_F(Sweep, MistakesAreRefusedBeforeAnythingRuns) {
  const std::map<std::string, std::string> messages{
      {"-- run true", "--vary is required"},
      {"--vary n=2", "no command to sweep"},
      {"--vary n=2 -- ./app", "begins with one of run, bench, traffic, compare"},
      {"--vary n=2 --vary n=3 -- run true", "n is varied twice"},
      {"--vary n=2,many -- run true", "n=many: -n: 'many' is not a whole number"},
      {"--vary colectives=auto -- run true", "did you mean '--collectives'"},
      {"--vary link.latancy=1us -- run true", "did you mean 'link.latency'"},
      {"--vary link.latency=1us,5 -- run true", "'5' has no unit"},
      {"--vary link.latency=1us -- run --set link.latency=2us true", "the command sets link.latency too"},
      {"--vary n=2,3 -- run -np 4 true", "the command gives -n too"},
      {"--vary n=2,3 -- bench bcast --out other", "the command gives --out too"},
      {"--vary n=1..1000 --vary seed=1..1000 -- run true", "at most 100000 points"},
      {"--sbatch=--time=5 --vary n=2 -- run true", "needs --slurm"}};
  for (const auto& [arguments, message] : messages) expect_refusal(arguments, message);
  EXPECT_FALSE(has("out"));
}

}  // namespace
}  // namespace weir::test
