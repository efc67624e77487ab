#include "driver/clock/noise.hpp"

#include "tests/time/scenario.hpp"

namespace weir::test {
namespace {

TEST(Noise, DelaysWorkAsStepByStepCountingDoes) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const driver::Noise noise{Picoseconds(10), Picoseconds(1 + seed % 5), seed};
    const auto is_taken = [&](std::int64_t time) {
      const std::int64_t into = time % 10 - noise.offset(time / 10).count();
      return into >= 0 && into < noise.length.count();
    };
    for (std::int64_t start = 0; start < 30; ++start) {
      for (std::int64_t work = 0, time = start; work < 40; ++work, ++time) {
        ASSERT_EQ(noise.finish(Picoseconds(start), Picoseconds(work)).count(), time) << seed << " " << start;
        while (is_taken(time)) ++time;
      }
    }
  }
}

// The time of 50 ms of work inside the library.
Played work(const Arguments& options) {
  Arguments arguments{
      "-n", "2", "--compute", "none", "--set", "host.noise=0.2", "--set", "host.noise_length=1us"};
  arguments.insert(arguments.end(), options.begin(), options.end());
  arguments.insert(arguments.end(), {test_bin("time_rank"), "noise"});
  return read_reports(weir_run(arguments));
}

TEST(Noise, TakesItsShareOfEachRankAtMomentsThatFollowFromTheSeed) {
  const Played first = work({});
  for (const char* figure : {"0.long_work", "1.long_work"}) {
    EXPECT_THAT(first[figure], is_between(62'499us, 62'501us));
  }
  EXPECT_NEAR(first.summary["noise_seconds"], 12.5e-3, 1e-4);
  EXPECT_NE(first["0.moments"], first["1.moments"]);
  EXPECT_EQ(work({"--collectives", "mpich"}).reports, first.reports);
  EXPECT_NE(work({"--seed", "2"})["0.moments"], first["0.moments"]);
}

}  // namespace
}  // namespace weir::test
