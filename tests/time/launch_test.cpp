// How runs start and end.
#include <sched.h>

#include <csignal>
#include <future>
#include <thread>

#include "cli/launch/process_table.hpp"
#include "cli/launch/signals.hpp"
#include "tests/time/scenario.hpp"

namespace weir::test {
namespace {

using testing::HasSubstr;

unsigned survivors(const Played& run) {
  return std::ranges::count_if(run.reports, [](const auto& report) {
    const auto status = report.first.ends_with(".pid") ? launch::status_of(report.second) : std::nullopt;
    return status && !status->has_ended;
  });
}

void expect_clean_end(const Played& run, int status, const std::string& cause) {
  EXPECT_EQ(run.status, status) << run.err;
  EXPECT_THAT(run.cause(), HasSubstr(cause));
  EXPECT_LT(run.wall_seconds, 5);
  EXPECT_GT(run["0.pid"], 0);
  EXPECT_EQ(survivors(run), 0);
}

TEST(Launch, AProgramThatIsNotMeantToCommunicateJustRuns) {
  const Result result = weir_run(
      {"-n", "3", "--mpi", "none", "sh", "-c", R"sh(echo "$WEIR_RANK of $PMI_SIZE read '$(cat)'")sh"},
      {.input = "this"});
  EXPECT_EQ(result.status, 0) << result;
  for (const char* line : {"0 of 3 read 'this'\n", "1 of 3 read ''\n", "2 of 3 read ''\n"}) {
    EXPECT_THAT(result.out, HasSubstr(line));
  }
}

TEST(Launch, AMissingProgramIsNamed) {
  const Result result = weir_run({"-n", "2", "./no-such-program"});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("cannot run ./no-such-program: No such file"));
}

TEST(Launch, RanksKeepTheUsersLimitOnFiles) {
  const Result result =
      run({"sh", "-c", R"(ulimit -Sn 80; exec "$0" run -n 100 --mpi none sh -c 'ulimit -Sn')", bin("weir")});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out.size(), 100 * 3);
  EXPECT_THAT(result.out, testing::StartsWith("80\n"));
}

TEST(Launch, RanksAreBatchProcesses) {
  const Result result = weir_run({"-n", "1", "cut", "-d", " ", "-f", "41", "/proc/self/stat"});
  EXPECT_EQ(result.out, std::to_string(SCHED_BATCH) + "\n") << result;
}

TEST(Launch, NoDescendantOutlivesTheRun) { expect_clean_end(play({"leave_a_daemon", "", 2}), 0, ""); }

TEST(Launch, ASecondProgramInOneRankIsRefused) {
  const Played run = play({.name = "use_other_threads", .wrapper = R"("$@" && "$@")"});
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("only one program"));
}

constexpr const char* who_waits = R"(
  ranks 0-2, 6-7: Receive
  rank 3: exited
  rank 4: the PMI barrier of all ranks, as in MPI_Init or MPI_Finalize
  rank 5: a word from rank 3)";

TEST(Deadlock, OfSleepingRanksSaysWhoWaitsForWhat) {
  expect_clean_end(play({"deadlock", "waiting", 8}), 1, who_waits);
}

TEST(Deadlock, OfSpinningRanksSaysTheSame) {
  for (const char* compute : {"none", "measured"}) {
    expect_clean_end(play({"deadlock", "polling", 8, compute, {"run.stuck_polls=1000000"}}), 1, who_waits);
  }
}

TEST(Deadlock, AReportFitsAScreenAndKeepsTheOddOneOut) {
  const std::string cause = play({"deadlock_each_its_own_way", "", 64}).cause();
  EXPECT_LE(std::ranges::count(cause, '\n'), 20);
  EXPECT_THAT(cause, HasSubstr("rank 0: Receive from rank 1\n"));
  EXPECT_THAT(cause, HasSubstr("rank 40: Barrier\n"));
  EXPECT_THAT(cause, HasSubstr("ranks 15-39, 41-63: other waits"));
}

struct Failure {
  std::string way;
  int status;
  std::string cause;
};

class ARankThatFails : public testing::TestWithParam<Failure> {};

TEST_P(ARankThatFails, EndsTheRunWithItsCauseAndTheFiguresSoFar) {
  const Played run = play({"fail", GetParam().way, 3});
  expect_clean_end(run, GetParam().status, GetParam().cause);
  ASSERT_THAT(run.summary["collectives"], testing::SizeIs(1));
  EXPECT_EQ(run.summary["collectives"][0]["calls"], 1);
  EXPECT_EQ(run.summary["collectives"][0]["bytes"], 24);
}

INSTANTIATE_TEST_SUITE_P(
    By, ARankThatFails,
    testing::Values(Failure{"kill", 137, "rank 1 was killed by signal 9 (SIGKILL)"},
                    Failure{"crash", 139, "rank 1 was killed by signal 11 (SIGSEGV)"},
                    Failure{"exit", 3, "rank 1 exited with status 3"},
                    Failure{"vanish", 1, "rank 1 exited without calling MPI_Finalize"},
                    Failure{"abort42", 42, "rank 1 aborted the run with code 42"},
                    Failure{"abort256", 1, "rank 1 aborted the run with code 256"},
                    Failure{"babble", 1, "rank 1 sent the unknown PMI command 'sing'"},
                    Failure{"oversleep", 1, "rank 1 has reached the limit of simulated time"},
                    Failure{"misaddress", 1, "rank 1 posted a bad command"},
                    Failure{"overfill", 1, "rank 1 posted a command with 100000 inline bytes"},
                    Failure{"overwrite", 1, "rank 1 has overwritten its NIC's command ring"}),
    [](const auto& instance) { return instance.param.way; });

TEST(Ending, AFailureAfterFinalizeLetsTheOthersFinish) {
  const Played run = play({"fail_after_finalize", "", 2});
  EXPECT_EQ(run.status, 5);
  EXPECT_EQ(run["0.finished"], 1);
}

TEST(Ending, ASignalEndsARunWhoseFabricIsBusy) {
  for (const int signal : {SIGINT, SIGTERM}) {
    expect_clean_end(play({"signal_a_busy_launcher", std::to_string(signal), 3}), 128 + signal,
                     "interrupted");
  }
}

TEST(Ending, ASignalEndsARunWhoseNetworkIsBeingBuilt) {
  const Played run = play({.name = "unused",
                           .keys = {"topology.kind=torus", "topology.shape=16x16x12"},
                           .wrapper = "tail -f /dev/null & echo 0.pid $!; kill -TERM $PPID; wait"});
  expect_clean_end(run, 128 + SIGTERM, "interrupted");
}

TEST(SignalWatch, AnswersWhileTheLauncherIsBusy) {
  launch::Signals signals;
  std::promise<int> answered;
  const launch::SignalWatch watch(signals, [&](int signal) { answered.set_value(signal); });
  kill(getpid(), SIGTERM);
  std::future<int> answer = answered.get_future();
  ASSERT_EQ(answer.wait_for(5s), std::future_status::ready);
  EXPECT_EQ(answer.get(), SIGTERM);
}

TEST(Ending, RanksDieWithAKilledLauncherEvenBehindWrappers) {
  for (const char* wrapper : {"", R"(LAUNCHER=$PPID sh -c '"$@"; true' sh "$@"; true)"}) {
    const Played run = play({"signal_a_busy_launcher", std::to_string(SIGKILL), 3, "none", {}, wrapper});
    EXPECT_THAT(run.reports, testing::SizeIs(3));
    for (int tries = 0; tries < 100 && survivors(run) > 0; ++tries) std::this_thread::sleep_for(50ms);
    EXPECT_EQ(survivors(run), 0);
  }
}

}  // namespace
}  // namespace weir::test
