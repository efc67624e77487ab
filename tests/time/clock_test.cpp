// Clocks, sleeps, measured compute and the costs of host work.
#include "driver/clock/compute_meter.hpp"
#include "tests/time/scenario.hpp"

namespace weir::test {
namespace {

TEST(Clocks, AllShowTheRanksTimeFromOneEpoch) {
  const Played run = play_through({.name = "read_each_clock", .keys = {"host.clock_read=10ns"}});
  constexpr std::int64_t new_year_2025 =
      std::chrono::sys_seconds(std::chrono::sys_days(2025y / 1 / 1)).time_since_epoch().count();
  EXPECT_EQ(run["0.realtime"], (new_year_2025 + 3) * std::nano::den + 10);
  EXPECT_EQ(run["0.monotonic"], 1003 * std::nano::den + 20);
  EXPECT_EQ(run["0.timespec_get"], (new_year_2025 + 3) * std::nano::den + 30);
  EXPECT_EQ(run["0.gettimeofday"], (new_year_2025 + 3) * std::micro::den + 7);
  EXPECT_EQ(run["0.time"], new_year_2025 + 3);
  EXPECT_EQ(run["0.rank_clock"], 3'000'007'060);
  EXPECT_LT(run["0.cpu"], 3 * std::nano::den);
}

TEST(Clocks, AreRealOutsideARun) {
  const Result result =
      run({"env", "LD_PRELOAD=libweir-driver.so", "LD_LIBRARY_PATH=" + lib(), "date", "+%s"});
  EXPECT_NEAR(std::stod(result.out), static_cast<double>(std::time(nullptr)), 60) << result;
}

TEST(Clocks, EverySleepMovesTheClockInsteadOfWaiting) {
  const Played run = play_through({"sleep_each_way"});
  EXPECT_THAT(run.reports,
              testing::AllOf(testing::SizeIs(8), testing::Each(testing::Pair(testing::_, ps(1h)))));
  EXPECT_NEAR(run.summary["simulated_seconds"], 8 * 3600, 1e-6);
}

TEST(Clocks, SleepsKeepStepSoThatFilesAppearInSimulatedOrder) {
  const TemporaryFolder folder;
  const Played run = play_through({"sleep_until_a_file_exists", folder / "flag", 3});
  EXPECT_EQ(run["1.saw_it_at"], ps(3s));
  EXPECT_THAT(run["2.saw_it_at"], is_between(2500ms, 2500ms + 200us));
  EXPECT_EQ(run.summary["deterministic"], true);
}

TEST(Clocks, ALoopOnTheClockEnds) {
  EXPECT_EQ(play_through({.name = "loop_on_the_clock", .keys = {"host.clock_read=5ns"}})["0.reads"], 999'999);
  EXPECT_LE(play_through({.name = "loop_on_the_clock", .compute = "measured"})["0.reads"], 999'999);
}

TEST(Clocks, AWaitThatTimesOutEndsAtItsDeadline) {
  const Played run = play_through({"time_out_each_way"});
  EXPECT_THAT(run.reports, testing::SizeIs(7));
  EXPECT_THAT(run.reports, testing::Each(testing::Pair(testing::_, is_between(5ms, 5ms + 50ns))));
}

TEST(Clocks, ATimedWaitLastsUntilAnotherThreadEndsIt) {
  EXPECT_LT(play_through({"be_signalled_in_time"})["0.clock"], ps(1us));
}

TEST(Clocks, OnlyTheThreadThatLastCalledMovesTheRanksClock) {
  const Played run = play_through({"use_other_threads"});
  EXPECT_EQ(run["0.helper"], ps(1002ms));
  EXPECT_EQ(run["0.after_helper"], ps(1s));
  EXPECT_THAT(run["0.after_new_leader"], is_between(101s, 101s + 1us));
}

TEST(Clocks, ChildrenAndWrappersHaveClocksOfTheirOwn) {
  const Played run = play_through({.name = "fork_a_sleeper", .wrapper = R"(sleep 1000; "$@"; sleep 1000)"});
  EXPECT_EQ(run["0.child"], ps(101s));
  EXPECT_EQ(run["0.parent"], ps(1s));
  EXPECT_EQ(run.summary["simulated_seconds"], 1.0);
}

TEST(Compute, NothingInsideALibraryCallCounts) {
  const Played run = play_through({.name = "work_inside_a_call", .compute = "measured"});
  EXPECT_EQ(run["0.inside"], 0);
  EXPECT_EQ(run["0.on_leaving"], 0);
}

TEST(Compute, CpuTimeIsChargedAndScaled) {
  // Eight ranks share the cores, so wall-clock time would be several times as much.
  const Played run =
      play_through({"compute_between_calls", "10000", 8, "measured", {"host.compute_scale=3"}});
  EXPECT_THAT(run.reports, testing::Each(testing::Pair(testing::_, is_between(140ms, 200ms))));
  EXPECT_GT(run.summary["compute_seconds"], 0.14);
}

TEST(Compute, ASeriesOfShortBurstsCounts) {
  EXPECT_GT(play_through({"compute_between_calls", "6", 1, "measured"})["0.taken"], ps(40ms));
}

TEST(Compute, BurstsUnderTheFloorAreOnlySummed) {
  const Played run = play_through({"compute_between_calls", "100", 1, "measured", {"host.compute_floor=1s"}});
  EXPECT_EQ(run["0.taken"], 0);
  EXPECT_GE(run.summary["too_short_compute_seconds"], 0.05);
}

TEST(Compute, TimeOffTheCoreIsNotCompute) {
  EXPECT_LT(play_through({.name = "block_between_calls", .compute = "measured"})["0.taken"], ps(20ms));
}

TEST(Compute, NoneChargesNothing) {
  const Played run = play_through({"compute_between_calls", "1000"});
  EXPECT_EQ(run.summary["simulated_seconds"], 0.0);
  EXPECT_EQ(run.summary["too_short_compute_seconds"], 0.0);
}

TEST(BurstFilter, DropsALoneSpikeButNotWorkThatRecurs) {
  driver::BurstFilter filter;
  const auto counts = [&](int place, Picoseconds burst) { return filter.counts(place, burst, 2us); };
  const auto pass_quietly = [&](int place, int bursts) {
    for (; bursts > 0; --bursts) EXPECT_FALSE(counts(place, 2us - 1ns));
  };
  EXPECT_FALSE(counts(1, 30us));
  EXPECT_FALSE(counts(2, 30us)) << "another place has a history of its own";
  pass_quietly(2, 100);
  pass_quietly(1, 7);
  EXPECT_FALSE(counts(1, 30us));
  pass_quietly(1, 7);
  EXPECT_TRUE(counts(1, 2us)) << "two of the last 16 reached the floor";
  pass_quietly(1, 8);
  EXPECT_FALSE(counts(1, 30us));
  EXPECT_TRUE(counts(2, 2us * driver::BurstFilter::floors_beyond_doubt));
}

TEST(WorkBetweenPolls, IsFoundInSteadyWorkButNotInSpikesOrColdStarts) {
  driver::WorkBetweenPolls work;
  const auto is_found_after = [&](Picoseconds burst, int every, bool is_cold) {
    for (int poll = 0; poll < 3 * driver::WorkBetweenPolls::polls_judged; ++poll) {
      work.add_poll();
      work.add_burst(poll % every == 0 ? burst : 50ns, 4us, is_cold);
    }
    return work.is_found();
  };
  EXPECT_FALSE(is_found_after(100us, 64, false));
  EXPECT_FALSE(is_found_after(1us, 1, true));
  EXPECT_TRUE(is_found_after(3us, 8, false));
  EXPECT_TRUE(is_found_after(1us, 1, true));
  EXPECT_FALSE(is_found_after(50ns, 1, false));
}

TEST(HostCosts, CopiesAndReductionsFollowTheBandwidths) {
  const Played run = play_through(
      {.name = "charge_host_work", .keys = {"host.copy_bandwidth=1GB/s", "host.reduce_bandwidth=4GB/s"}});
  EXPECT_EQ(run["0.short_copy"], ps(8192ns));
  EXPECT_EQ(run["0.long_copy"], 0);
  EXPECT_EQ(run["0.strided_copy"], ps(1ms));
  EXPECT_EQ(run["0.reduce"], ps(250us));
}

TEST(HostCosts, EachEndPaysOnceForAMessage) {
  const Played run = play_through({"charge_a_message",
                                   "",
                                   2,
                                   "none",
                                   {"host.overhead=70ns", "host.copy_bandwidth=1GB/s", "host.poll=9ns"}});
  EXPECT_EQ(run["0.send"], ps(1070ns));
  EXPECT_EQ(run["1.take"], ps(1070ns));
  EXPECT_EQ(run["1.empty_poll"], ps(9ns));
  EXPECT_EQ(run["1.timeout"], ps(3us));
}

}  // namespace
}  // namespace weir::test
