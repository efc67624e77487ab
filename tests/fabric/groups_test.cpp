#include <gtest/gtest.h>

#include <list>

#include "tests/fabric/trial.hpp"

namespace weir::test {
namespace {

using enum abi::Status;
constexpr hw::Signature allreduce = sum_of_int32(hw::Collective::allreduce);
constexpr std::uint64_t long_vector = 5000;

class Groups : public testing::Test {
 protected:
  void build(const Platform& platform, Rank ranks, unsigned groups) {
    rig = std::make_unique<Rig>(platform, ranks);
    sequences.resize(groups);
    for (abi::GroupHandle group = 0; group < groups; ++group) rig->join(group, first_ranks(ranks));
  }

  Trial& trial(abi::GroupHandle group, std::uint64_t elements) {
    return trials.emplace_back(group, sequences[group]++, first_ranks(rig->hosts.size()), allreduce, elements,
                               random);
  }

  // The status that all members got, `after` the present time.
  abi::Status outcome(abi::GroupHandle group, std::uint64_t elements, Picoseconds after = {}) {
    const Trial& posted = trial(group, elements);
    posted.post_all(*rig, rig->now() + after);
    rig->run();
    const abi::Status status = posted.status(*rig, 0);
    for (std::size_t member = 0; member < posted.members.size(); ++member) {
      EXPECT_EQ(posted.status(*rig, member), status);
      EXPECT_TRUE(status == ok ? posted.is_right(*rig, member) : posted.is_untouched(*rig, member));
    }
    return status;
  }

  std::unique_ptr<Rig> rig;
  std::vector<std::uint64_t> sequences;
  std::list<Trial> trials;
  std::mt19937_64 random{1};
};

TEST_F(Groups, AMemberThatIsSecondsLateHoldsUpOnlyItsOwnGroupAndCostsNoCycles) {
  build(platform_of("tiny"), 16, 2);
  const Trial& late = trial(0, long_vector);
  const Trial& other = trial(1, long_vector);
  for (std::size_t member = 1; member < 16; ++member) late.post(*rig, member);
  other.post_all(*rig);
  late.post(*rig, 0, 5s);
  rig->run();
  EXPECT_LT(other.finish(*rig), 100us);
  EXPECT_GT(late.finish(*rig), 5s);
  for (std::size_t member = 0; member < 16; ++member)
    EXPECT_TRUE(late.is_right(*rig, member) && other.is_right(*rig, member));
  EXPECT_LT(rig->fabric.counters().switch_cycles, 100'000);
}

TEST_F(Groups, AnEntryIsTakenOverOnlyFromAnIdleGroup) {
  Platform platform = platform_of("tiny");
  platform.switches.groups = 1;
  platform.manager.retry_calls = 2;
  build(platform, 8, 2);
  EXPECT_EQ(outcome(0, 1), ok);
  EXPECT_EQ(outcome(1, 1), no_entry);
  EXPECT_EQ(outcome(1, 1, 1ms), no_entry);
  EXPECT_EQ(outcome(1, 1), ok);
  EXPECT_EQ(rig->fabric.counters().take_overs, 1);
  EXPECT_EQ(outcome(0, 1), no_entry);
}

TEST_F(Groups, AGroupThatLosesItsWindowKeepsItsShortCollectives) {
  Platform platform = platform_of("tiny");
  platform.switches.windows = 1;
  build(platform, 8, 2);
  EXPECT_EQ(outcome(0, long_vector), ok);
  EXPECT_EQ(outcome(1, long_vector, 1ms), ok);
  EXPECT_EQ(outcome(0, long_vector), no_window);
  EXPECT_EQ(outcome(0, 100), ok);
  EXPECT_EQ(outcome(0, 1), ok);
}

TEST_F(Groups, AThousandAndTwentyFourFitInASwitch) {
  Platform platform = platform_of("standard");
  platform.manager.idle_time = 1s;
  build(platform, 3, 1025);
  for (abi::GroupHandle group = 0; group < 1024; ++group) ASSERT_EQ(outcome(group, 3), ok) << group;
  EXPECT_EQ(outcome(1024, 3), no_entry);
  EXPECT_EQ(outcome(0, 3), ok);
}

class Mismatch : public Groups, public testing::WithParamInterface<std::tuple<int, int>> {};

TEST_P(Mismatch, FailsThatCollectiveForAllAndTouchesNoLaterBuffer) {
  build(platform_of("tiny"), 16, 1);
  const Trial& before = trial(0, long_vector);
  const Trial& most = trial(0, std::get<0>(GetParam()));
  --sequences[0];
  const Trial& odd = trial(0, std::get<1>(GetParam()));
  const Trial& after = trial(0, long_vector);
  for (std::size_t member = 0; member < 16; ++member) {
    for (const Trial* each : {&before, member == 11 ? &odd : &most, &after}) each->post(*rig, member);
    rig->post(member, {}, abi::Leave{0});
  }
  rig->run();
  for (std::size_t member = 0; member < 16; ++member) {
    EXPECT_TRUE(before.is_right(*rig, member));
    EXPECT_EQ(most.status(*rig, member), mismatch);
    EXPECT_EQ(after.status(*rig, member), broken);
    EXPECT_TRUE(after.is_untouched(*rig, member));
  }
}

INSTANTIATE_TEST_SUITE_P(Lengths, Mismatch,
                         testing::Values(std::tuple(1, 2), std::tuple(0, 1), std::tuple(1, 5000),
                                         std::tuple(5000, 1), std::tuple(5000, 4000), std::tuple(20, 100)));

}  // namespace
}  // namespace weir::test
