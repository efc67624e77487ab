// Events, polling loops, determinism and ranks that are blocked outside Weir.
#include <sys/stat.h>

#include <thread>

#include "tests/time/scenario.hpp"

namespace weir::test {
namespace {

// Threads that keep every core busy.
std::vector<std::jthread> load_the_machine() {
  std::vector<std::jthread> threads(std::thread::hardware_concurrency());
  for (std::jthread& thread : threads) {
    thread = std::jthread([](const std::stop_token& token) {
      while (!token.stop_requested()) continue;
    });
  }
  return threads;
}

TEST(Events, APollSeesExactlyWhatIsStampedUpToItsClock) {
  const Played run =
      play_through({"poll_either_side_of_a_stamp", "", 2, "none", {"host.overhead=0ns", "host.poll=1ns"}});
  EXPECT_EQ(run["1.before"], 0);
  EXPECT_EQ(run["1.at"], 1);
  EXPECT_EQ(run["1.late_by"], 0);
}

TEST(Events, FullRingsLoseAndReorderNothing) {
  const Played run = play_through({"flood", "", 2});
  EXPECT_GT(run["0.refusals"], 0);
  EXPECT_EQ(run["1.extra"], 0);
}

TEST(Events, DmaMovesBytesBetweenProcessesOrFaults) {
  const Played good = play_through({.name = "fetch_a_long_message", .ranks = 2, .wrapper = R"("$@"; true)"});
  EXPECT_EQ(good["1.faulted"], 0);
  EXPECT_EQ(good["1.arrived"], 1);
  EXPECT_EQ(play_through({"fetch_a_long_message", "unmapped", 2})["1.faulted"], 1);
}

TEST(Pmi, ABarrierBringsAllClocksToTheLatest) {
  const Played run = play_through({"meet_in_pmi", "", 4});
  EXPECT_THAT(run.reports,
              testing::AllOf(testing::SizeIs(4), testing::Each(testing::Pair(testing::_, ps(3s)))));
  EXPECT_EQ(run.summary["deterministic"], true);
}

TEST(Determinism, TenRunsAgreeWithAndWithoutLoad) {
  const Scenario scenario{"mix_everything", "", 6};
  const Played first = play_through(scenario);
  ASSERT_THAT(first.reports, testing::SizeIs(12));
  std::vector<std::jthread> load;
  for (int round = 1; round < 10; ++round) {
    if (round == 6) load = load_the_machine();
    const Played again = play_through(scenario);
    EXPECT_EQ(again.reports, first.reports);
    EXPECT_EQ(again.summary["skipped_polling_seconds"], first.summary["skipped_polling_seconds"]);
  }
}

TEST(FullDeterminism, RunsAgreeAtTheLimitsOfThePlatform) {
  const std::vector<std::jthread> load = load_the_machine();
  for (const char* key : {"nic.latency=5120ps", "nic.latency=7us", "host.poll=1ns", "host.overhead=0ns"}) {
    const Scenario scenario{"mix_everything", "", 20, "none", {key}};
    EXPECT_EQ(play_through(scenario).reports, play_through(scenario).reports) << key;
  }
}

TEST(FullCompute, ALoopWithNoComputeTakesAsLongAsWithNone) {
  const std::vector<std::jthread> load = load_the_machine();
  const auto exact = static_cast<double>(play_through({"sum_in_a_loop", "1000", 128})["0.taken"]);
  EXPECT_NEAR(play_through({"sum_in_a_loop", "1000", 128, "measured"})["0.taken"], exact, exact * 0.05);
}

TEST(Polling, ALoopEndsWhenAWaitWould) {
  const Played waited = play_through({"await_a_late_rank", "waiting", 16});
  const Played polled = play_through({"await_a_late_rank", "polling", 16});
  const Played timed = play_through({"await_a_late_rank", "timing", 16});
  ASSERT_THAT(waited.reports, testing::SizeIs(15));
  for (const auto& [name, time] : waited.reports) {
    EXPECT_NEAR(polled[name], time, ps(20ns)) << name;
    EXPECT_NEAR(timed[name], time, ps(20ns)) << name;
  }
  EXPECT_NEAR(polled.summary["skipped_polling_seconds"], 1, 0.01);
  EXPECT_EQ(polled.summary["stretched_polling_seconds"], 0.0);
  EXPECT_THAT(polled.err, testing::Not(testing::HasSubstr("polling:")));
}

TEST(Polling, AFixedLoopInAQuietWorldCostsItsFaceValue) {
  const Played run = play_through({"poll_a_fixed_number", "1000000", 3, "none", {"host.poll=20ns"}});
  EXPECT_THAT(run.reports, testing::SizeIs(3));
  EXPECT_THAT(run.reports, testing::Each(testing::Pair(testing::_, is_between(20ms, 20ms + 1us))));
}

TEST(Polling, AFixedLoopBesideABusyRankIsStretchedWithinBounds) {
  const auto taken = [](const char* polls) {
    return play_through({"poll_beside_a_busy_rank", polls, 2, "none", {"host.poll=20ns"}})["0.taken"];
  };
  EXPECT_EQ(taken("512"), ps(512 * 20ns));
  EXPECT_THAT(taken("100000"), is_between(100'000 * 20ns, 100'000 * 107us));
}

TEST(Polling, AStretchIsReported) {
  const Played run = play_through({"poll_beside_a_busy_rank", "100000", 2, "none", {"host.poll=20ns"}});
  EXPECT_NEAR(run.summary["stretched_polling_seconds"], (run["0.taken"] - ps(100'000 * 20ns)) * 1e-12, 1e-4);
  EXPECT_THAT(run.err, testing::HasSubstr("weir: polling: "));
}

TEST(Polling, MeasuredWorkBetweenPollsCountsAndIsNotStretched) {
  const Played run = play_through({"work_and_poll", "", 2, "measured", {"host.compute_floor=20us"}});
  EXPECT_THAT(run["0.taken"], is_between(9ms, 100ms));
  EXPECT_LT(run.summary["skipped_polling_seconds"], 1e-3);
}

TEST(Polling, ManyRanksThatEachPollALittleAreNotStuck) {
  play_through({"poll_a_fixed_number", "9000", 160, "none", {"run.stuck_polls=1000000"}});
}

TEST(Polling, ASpinnerThatWasMovedOnIsWaitedFor) {
  play_through({"outlast_a_sleeper", "", 3, "none", {"run.stuck_polls=100000"}});
}

Played poll_and(const char* pastime, const char* compute = "none") {
  return play({"poll_and", pastime, 3, compute, {"run.stuck_polls=30000"}});
}

TEST(Polling, ARankThatAlsoDoesSomethingElseIsNotStuck) {
  EXPECT_EQ(poll_and("sleep").cause(), "");
  EXPECT_EQ(poll_and("compute").cause(), "");
  EXPECT_EQ(poll_and("compute", "measured").cause(), "");
  EXPECT_EQ(poll_and("await_a_thread").cause(), "");
}

TEST(Polling, ARankThatOnlyPollsIsStuck) {
  EXPECT_THAT(poll_and("nothing").cause(), testing::HasSubstr("30000 empty polls"));
}

TEST(Polling, ALoopThatAwaitsTheClockEndsJustAfterItsTime) {
  EXPECT_THAT(poll_and("await_the_clock")["0.done_at"], is_between(2s, 2010ms));
}

TEST(PassingOver, ARankThatIsBlockedOnAnotherLetsItGoOn) {
  const TemporaryFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const Played run =
      play_through({"block_on_a_peer", folder / "pipe", 3, "none", {"run.pass_over_after=50ms"}});
  EXPECT_EQ(run.summary["deterministic"], false);
  EXPECT_GT(run["0.back_at"], ps(1ms));
}

TEST(PassingOver, IsNotForARankThatComputesOrThatHoldsNobodyBack) {
  for (const char* way : {"computing", "blocked"}) {
    EXPECT_EQ(
        play_through({"be_slow", way, 2, "none", {"run.pass_over_after=50ms"}}).summary["deterministic"],
        true)
        << way;
  }
}

}  // namespace
}  // namespace weir::test
