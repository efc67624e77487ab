// The pieces that need no fabric, each against a plain reference.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "rtl-sim/traffic/destinations.hpp"
#include "rtl-sim/traffic/matcher.hpp"
#include "rtl-sim/traffic/times.hpp"
#include "rtl-sim/traffic/vectors.hpp"

namespace weir::traffic {
namespace {

TEST(TrafficRandom, LogarithmAgreesWithTheMathsLibrary) {
  Random random(1);
  for (int trial = 0; trial < 10'000; ++trial) {
    const double small = std::ldexp(random.fraction(), -(trial % 40));
    for (const double value : {small, 1 - small / 2}) {
      ASSERT_NEAR(natural_log(value), std::log(value), 1e-11 * std::abs(std::log(value))) << value;
    }
  }
}

TEST(TrafficRandom, GapsAreThoseOfATrialEachCycle) {
  constexpr int draws = 200'000;
  for (const double chance : {1.0, 0.5, 0.5 / 17}) {
    Random random(2);
    const Gaps gaps(chance);
    std::map<std::int64_t, int> counts;
    for (int draw = 0; draw < draws; ++draw) ++counts[gaps.draw(random)];
    for (int gap = 1; gap < 60; ++gap) {
      const double expected = draws * chance * std::pow(1 - chance, gap - 1);
      EXPECT_NEAR(counts[gap], expected, 5 * std::sqrt(expected) + 1) << chance << " " << gap;
    }
    EXPECT_EQ(counts[0], 0);
  }
}

TEST(TrafficTimes, PercentilesAreNearestRanks) {
  std::vector<Picoseconds> samples;
  for (int sample = 250; sample > 0; --sample) samples.emplace_back(sample);
  const Times times = *times_of(samples);
  EXPECT_EQ(times.median.count(), 125);
  EXPECT_EQ(times.p99.count(), 248);
  EXPECT_EQ(times.maximum.count(), 250);
  EXPECT_DOUBLE_EQ(times.mean_seconds, 125.5e-12);
  EXPECT_FALSE(times_of(std::vector<Picoseconds>()));
}

TEST(TrafficTimes, HistogramIsExactForShortTimesAndWithinItsResolutionAbove) {
  Random random(3);
  for (const std::uint32_t most : {10U, 4096U, 9000U, 4'000'000'000U}) {
    Histogram histogram(5ns);
    std::vector<Picoseconds> samples;
    while (samples.size() < 20'001) histogram.add(samples.emplace_back(random.below(most) * 5ns + 1ns));
    const Times exact = *times_of(samples), binned = *histogram.times();
    EXPECT_EQ(binned.mean_seconds, exact.mean_seconds);
    EXPECT_EQ(binned.maximum, exact.maximum);
    for (const auto percentile : {&Times::median, &Times::p99}) {
      EXPECT_GE(binned.*percentile, exact.*percentile);
      EXPECT_LE(binned.*percentile - exact.*percentile, most <= 4096 ? 0ns : exact.*percentile / 2048);
    }
  }
}

std::vector<Rank> destinations(Pairing pairing, Rank ranks, const Platform& platform = {},
                               std::uint64_t seed = 1) {
  Random random(seed);
  const Destinations chosen(pairing, platform, ranks, random);
  std::vector<Rank> all;
  for (Rank rank = chosen.first_sender(); rank < ranks; ++rank) all.push_back(chosen.draw(rank, random));
  return all;
}

TEST(Destinations, FollowTheirDefinitions) {
  using Ranks = std::vector<Rank>;
  EXPECT_EQ(destinations(Pairing::incast, 4), (Ranks{0, 0, 0}));
  EXPECT_EQ(destinations(Pairing::tornado, 2), (Ranks{1, 0}));
  EXPECT_EQ(destinations(Pairing::tornado, 8), (Ranks{3, 4, 5, 6, 7, 0, 1, 2}));
  const Platform torus{{.kind = TopologyKind::torus, .shape = {5, 3}}};
  EXPECT_EQ(destinations(Pairing::tornado, 15, torus),
            (Ranks{7, 8, 9, 5, 6, 12, 13, 14, 10, 11, 2, 3, 4, 0, 1}));

  const Ranks permutation = destinations(Pairing::permutation, 100);
  EXPECT_EQ(std::set(permutation.begin(), permutation.end()).size(), 100);
  for (Rank rank = 0; rank < 100; ++rank) EXPECT_NE(permutation[rank], rank);
  EXPECT_NE(permutation, destinations(Pairing::permutation, 100, {}, 2));

  std::array<int, 4> from_rank_1{};
  for (std::uint64_t seed = 0; seed < 3000; ++seed)
    ++from_rank_1.at(destinations(Pairing::uniform, 4, {}, seed)[1]);
  for (Rank rank = 0; rank < 4; ++rank)
    EXPECT_NEAR(from_rank_1[rank], rank == 1 ? 0 : 1000, rank == 1 ? 0 : 120);
}

TEST(ScheduleMatcher, AgreesWithASearchOfTwoLists) {
  Random random(4);
  Schedule schedule{.ranks = 3};
  while (schedule.operations.size() < 5000) {
    const auto wild = [&] { return static_cast<int>(random.below(4)) - 1; };
    schedule.operations.push_back(
        random.below(2) == 0
            ? Schedule::Operation{.tag = random.below(3),
                                  .rank = random.below(3),
                                  .kind = Schedule::Kind::send}
            : Schedule::Operation{.tag = wild(), .peer = wild(), .kind = Schedule::Kind::recv});
  }
  Matcher matcher(schedule);
  std::vector<Schedule::Index> waiting;
  for (Schedule::Index index = 0; index < schedule.operations.size(); ++index) {
    const bool sends = schedule.operations[index].kind == Schedule::Kind::send;
    const auto met = std::ranges::find_if(waiting, [&](Schedule::Index other) {
      const Schedule::Operation &send = schedule.operations[sends ? index : other],
                                &recv = schedule.operations[sends ? other : index];
      return send.kind != recv.kind && (recv.peer < 0 || recv.peer == static_cast<int>(send.rank)) &&
             (recv.tag < 0 || recv.tag == send.tag);
    });
    const auto found = sends ? matcher.arrive(index) : matcher.post(index);
    ASSERT_EQ(found.value_or(Schedule::none), met == waiting.end() ? Schedule::none : *met) << index;
    if (found) {
      waiting.erase(met);
    } else {
      waiting.push_back(index);
    }
  }
}

TEST(Vectors, AcceptOnlyTheSumOfAllMembersInItsPlaceAndRound) {
  const Vectors vectors({hw::Collective::allreduce, 8000, 1, hw::Operator::sum, hw::ElementType::int32, 1, 3},
                        5);
  std::vector<std::uint32_t> sum(1000), given(1000);
  for (Rank member = 0; member < 3; ++member) {
    EXPECT_TRUE(vectors.find_wrong(7, 4000, std::as_bytes(std::span(sum))));
    vectors.read(member, 7, 4000, std::as_writable_bytes(std::span(given)));
    for (std::size_t at = 0; at < sum.size(); ++at) sum[at] += given[at];
  }
  const Bytes result = std::as_bytes(std::span(sum));
  EXPECT_FALSE(vectors.find_wrong(7, 4000, result));
  EXPECT_TRUE(vectors.find_wrong(8, 4000, result));
  EXPECT_TRUE(vectors.find_wrong(7, 4256, result));
  sum[900] ^= 1;
  EXPECT_EQ(vectors.find_wrong(7, 4000, result), 7600);
}

}  // namespace
}  // namespace weir::traffic
