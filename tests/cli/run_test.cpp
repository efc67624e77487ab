#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

TEST(Run, EverythingFromTheProgramsNameOnIsTheProgramsOwn) {
  for (const std::string launcher : {"weir run -n 1", "weir run --seed=2 -n1 --", "mpiexec -np 1 -ppn 1"}) {
    const Result result = type(launcher + " printf '<%s>' -n 4 --help -np '' '[a,b]' -- --out x");
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.out, "<-n><4><--help><-np><><[a,b]><--><--out><x>");
  }
}

TEST(Run, StreamsAndStatusPassThrough) {
  const Result result = weir_run({"sh", "-c", "cat; echo oh >&2; exit 7"}, {.input = "in\n"});
  EXPECT_EQ(result.status, 7);
  EXPECT_EQ(result.out, "in\n");
  EXPECT_THAT(result.err, testing::StartsWith("oh\nweir: "));
  EXPECT_EQ(result.summary["exit_status"], 7);
}

TEST(Run, RanksGetTheirVariablesAndTheMode) {
  const Result result = type(
      "mpiexec -n 2 -genv A '-n 1' -env B '' -genv C '[x,y]' --collectives MPICH "
      "sh -c 'echo \"$A|${B-unset}|$C|$WEIR_COLLECTIVES\"'",
      {.environment = {{"A", "outer"}, {"WEIR_COLLECTIVES", "switch"}}});
  EXPECT_EQ(result.out, "-n 1||[x,y]|mpich\n-n 1||[x,y]|mpich\n") << result;
}

TEST(Run, TheCauseOfAnEarlyEndIsShownAndKept) {
  const Result result = weir_run({"sh", "-c", "kill -SEGV $$"});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, AllOf(HasSubstr("weir: ended early: "), HasSubstr("rank 0")));
  EXPECT_THAT(result.summary["cause"].get<std::string>(), HasSubstr("rank 0"));
}

TEST(Run, SimulatedAndWallClockTimeAreToldApart) {
  const Result result = weir_run({"--compute", "none", "--set", "host.clock_read=1ms", bin("cg"), "10"});
  EXPECT_THAT(result.err,
              testing::ContainsRegex("2[0-9.]* ms of simulated time, in [0-9.]+ s of wall-clock time"));
  EXPECT_THAT(result.err, Not(HasSubstr("too short to measure")));
  EXPECT_NEAR(result.summary["simulated_seconds"], 2e-3, 1e-4);  // cg reads its clock twice
  EXPECT_LT(result.summary["wall_seconds"], result.wall_seconds);
  EXPECT_EQ(result.summary["format"], 1);
  EXPECT_EQ(result.summary["engine"], "fast");
  EXPECT_EQ(result.summary["deterministic"], true);
  EXPECT_THAT(weir_run({"true"}).err, HasSubstr("too short to measure"));
}

TEST(Run, TheSummarysPlatformLoadsAgain) {
  const TemporaryFolder folder;
  ASSERT_EQ(type("weir run -n 4 --mpi none --platform torus-2d --set nic.gap=1.234ns --out a/b true",
                 {.folder = folder.path()})
                .status,
            0);
  const auto summary = nlohmann::json::parse(read_file(folder / "a/b/summary.json"));
  EXPECT_EQ(summary["platform"]["nic"]["gap"], "1.234ns");
  const auto again = json_of("weir info --json -n 4 --platform a/b/summary.json", {.folder = folder.path()});
  EXPECT_EQ(again["platform"], summary["platform"]);
  EXPECT_EQ(again["network"], summary["network"]);
}

TEST(Run, OutIsCheckedFirstAndKeepsEarlierResults) {
  const TemporaryFolder folder;
  const test::Setup there{.folder = folder.path()};
  folder.write("old/summary.json", "earlier");
  const Result again = type("weir run --out old echo ran", there);
  EXPECT_THAT(again.err,
              HasSubstr("'old/summary.json' holds earlier results; name another folder, or add --overwrite"));
  const Result no_folder = type("weir run --out old/summary.json/x echo ran", there);
  EXPECT_THAT(no_folder.err, HasSubstr("--out: cannot make the folder 'old/summary.json/x'"));
  EXPECT_EQ(again.out + no_folder.out, "");
  EXPECT_EQ(read_file(folder / "old/summary.json"), "earlier");

  EXPECT_EQ(type("weir run --out old --overwrite --trace echo ran && ls -A old", there).out,
            "ran\ncompute.bursts\nprofile.sqlite\nsummary.json\ntrace.json\n");
  EXPECT_EQ(type("weir run --out old --overwrite --compute none true && ls -A old", there).out,
            "profile.sqlite\nsummary.json\n");
  EXPECT_THAT(read_file(folder / "old/summary.json"), HasSubstr("simulated_seconds"));
}

// Without the preloaded clocks, `sleep` takes real seconds.
TEST(Run, ProgressAppearsOnlyOnATerminalAndKeepsToItsLastRow) {
  const std::string long_run = "weir run env -u LD_PRELOAD sleep 4";
  const Result both =
      type("(" + long_run + ") & script -qec 'stty rows 24 cols 80; " + long_run + "' /dev/null; wait",
           {.environment = {{"TERM", "xterm"}, {"SHELL", "sh"}}});
  EXPECT_THAT(both.out, AllOf(HasSubstr("\033[1;23r"), HasSubstr("\033[24;1Hweir: "),
                              HasSubstr("simulated after 3 s")));
  EXPECT_GT(both.out.rfind("\033[r"), both.out.rfind("simulated after"));
  EXPECT_THAT(both.out, HasSubstr("\033[r"));
  EXPECT_THAT(both.err,
              AllOf(HasSubstr("wall-clock"), Not(HasSubstr("\033")), Not(HasSubstr("simulated after"))));
}

TEST(Solver, IsRightOnAnyNumberOfRanksInBothModes) {
  for (const char* ranks : {"1", "5", "12"}) {
    for (const char* mode : {"switch", "mpich"}) {
      const Result result = weir_run({"-n", ranks, "--collectives", mode, bin("cg"), "501"});
      EXPECT_EQ(result.status, 0) << result;
      EXPECT_THAT(result.out, AllOf(HasSubstr(": right\n"), HasSubstr("solve took")));
    }
  }
  EXPECT_THAT(weir_run({"-n", "6", bin("cg"), "4"}).out, HasSubstr(": right\n"));
}

TEST(Solver, FailsIfItsAnswerIsWrong) {
  const Result result = weir_run({"-n", "4", bin("cg"), "501", "3"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr(": WRONG\n"));
}

TEST(Solver, TheSummaryShowsWhatWasOffloadedAndWhyTheRestWasNot) {
  const Result result = weir_run({"-n", "4", "--collectives", "switch", bin("cg"), "100"});
  EXPECT_THAT(result.err,
              testing::ContainsRegex("offloaded to the switches: [^\n]*reduce_scatter \\([0-9]+ calls"));
  EXPECT_THAT(result.err, testing::ContainsRegex(
                              "on the hosts: [^\n]*gatherv by [^(]+\\(1 call, [^\n]*reason: [a-zA-Z]"));
  for (const auto& row : result.summary["collectives"]) {
    EXPECT_EQ(row.at("path") == "switch", row.at("reason").get<std::string>().empty()) << row;
    EXPECT_GT(row.at("seconds"), 0) << row;
  }
  EXPECT_GT(result.summary["fabric"]["packets"], 0);
  EXPECT_THAT(weir_run({"-n", "4", "--collectives", "mpich", bin("cg"), "100"}).err,
              HasSubstr("offloaded to the switches: nothing"));
}

}  // namespace
}  // namespace weir::test
