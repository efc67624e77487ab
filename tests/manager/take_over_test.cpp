// The manager's rules, one conversation each. Every group has ranks 0 and 1, on one switch.
#include <gtest/gtest.h>

#include "tests/manager/networks.hpp"
#include "tests/manager/script.hpp"

namespace weir::test {
namespace {

using enum manager::Holding;
using manager::Activity;
using manager::Answer;
using manager::Recall;
using manager::Resume;

class Pairs : public Script {
 public:
  Pairs(unsigned entries, unsigned windows) : Script(build({}, 16, 2), entries, windows) {}

  Group install(Holding need) { return Script::install({0, 1}, need); }

  // A new group, whose rank 0 asks.
  Group claim(Holding need, bool wants_window = false) {
    const Group group = join({0, 1});
    ask(0, group, 0, need, wants_window);
    return group;
  }

  // Both ranks take their next notice, a Recall, and report that they are idle.
  Group report_idle() {
    Group group = 0;
    for (const Rank rank : {0, 1}) {
      group = next<Recall>(rank).group;
      groups.receive(rank, Activity{group, 1, false, idle_time});
    }
    return group;
  }

  Holding resumed() {
    const Holding keeps = next<Resume>(0).keeps;
    EXPECT_EQ(next<Resume>(1).keeps, keeps);
    return keeps;
  }
};

TEST(Manager, AnswersTheFirstAskBeforeTheOthersJoin) {
  Pairs pairs(1, 1);
  pairs.groups.receive(1, manager::Joined{7, 42, {0, 1}});
  pairs.ask(1, 7, 0, entry);
  EXPECT_EQ(pairs.next<Answer>(1).holding, entry);
  const std::uint64_t writes = pairs.management.writes;
  pairs.groups.receive(0, manager::Joined{9, 42, {0, 1}});
  pairs.ask(0, 9, 0, entry);
  EXPECT_EQ(pairs.next<Answer>(0).group, 9U);
  EXPECT_EQ(pairs.management.writes, writes);
}

TEST(Manager, RepeatsARefusalToALateMemberThoughRoomHasComeFree) {
  Pairs pairs(1, 1);
  const auto first = pairs.claim(entry);
  EXPECT_EQ(pairs.next<Answer>(0).holding, entry);
  const auto second = pairs.claim(entry);
  EXPECT_EQ(pairs.next<Answer>(0).holding, nothing);  // at once: the first still owes a grant
  pairs.leave(first);
  pairs.ask(0, second, Script::retry_calls, entry);
  EXPECT_EQ(pairs.next<Answer>(0).holding, entry);
  pairs.ask(1, second, 0, entry);
  const auto late = pairs.next<Answer>(1);
  EXPECT_EQ(late.holding, nothing);
  EXPECT_EQ(late.ask_again_at, Script::retry_calls);
}

TEST(Manager, NeverReusesWhatABrokenGroupHeld) {
  Pairs pairs(1, 1);
  pairs.leave(pairs.install(entry), true);
  pairs.claim(entry);
  EXPECT_EQ(pairs.next<Answer>(0).holding, nothing);
  EXPECT_EQ(pairs.groups.usage().live, 1U);
}

TEST(Manager, LetsMembersThatDisagreeOnTheLengthMeet) {
  Pairs pairs(1, 1);
  const auto group = pairs.claim(entry);
  EXPECT_EQ(pairs.next<Answer>(0).holding, entry);
  pairs.ask(1, group, 0, window);
  const auto answer = pairs.next<Answer>(1);
  EXPECT_EQ(answer.holding, window);
  EXPECT_TRUE(pairs.management.tree(1, answer.entry).has_windows);
}

TEST(Manager, RefusesBothOfTwoMembersThatDisagreeIfItRefusedTheFirst) {
  Pairs pairs(2, 1);
  pairs.leave(pairs.install(window), true);
  const auto group = pairs.claim(window);
  EXPECT_EQ(pairs.next<Answer>(0).holding, entry);
  pairs.ask(1, group, 0, entry);
  EXPECT_EQ(pairs.next<Answer>(1).holding, nothing);
}

TEST(Manager, RejectsRequestsOutsideTheProtocol) {
  Pairs pairs(1, 1);
  const auto group = pairs.install(entry);
  EXPECT_THROW(pairs.ask(0, group + 1, 0, entry), std::invalid_argument);
  EXPECT_THROW(pairs.ask(0, group, 1, nothing), std::invalid_argument);
  EXPECT_THROW(pairs.groups.receive(0, Activity{group}), std::invalid_argument);
  EXPECT_THROW(pairs.groups.receive(0, manager::Joined{group, 0, {0, 1}}), std::invalid_argument);
  EXPECT_THROW(pairs.groups.receive(0, manager::Joined{group + 1, 0, {0}}), std::invalid_argument);
}

TEST(TakeOver, TakesOnlyWhatIsMissing) {
  for (const unsigned entries : {1, 2}) {
    Pairs pairs(entries, 1);
    pairs.install(window);
    pairs.claim(window);
    pairs.report_idle();
    EXPECT_EQ(pairs.resumed(), entries == 1 ? nothing : entry);
    EXPECT_EQ(pairs.next<Answer>(0).holding, window);
    EXPECT_EQ(pairs.groups.usage().take_overs, 1U);
    EXPECT_EQ(pairs.groups.usage().live, entries);
  }
}

TEST(TakeOver, IsNotTriedForAMereWant) {
  Pairs pairs(2, 1);
  pairs.install(window);
  pairs.claim(entry, true);
  const auto answer = pairs.next<Answer>(0);
  EXPECT_EQ(answer.holding, entry);
  EXPECT_EQ(answer.ask_again_at, Script::retry_calls);
}

TEST(TakeOver, SparesAGroupUnlessEveryMemberIsAtRest) {
  constexpr Picoseconds idle = Script::idle_time;
  for (const Activity& second : {Activity{0, 1, true, idle}, Activity{0, 2, false, idle},
                                 Activity{0, 1, false, idle - Picoseconds(1)}}) {
    Pairs pairs(1, 1);
    pairs.install(window);
    pairs.claim(entry);
    pairs.groups.receive(0, Activity{pairs.next<Recall>(0).group, 1, false, idle});
    pairs.next<Recall>(1);
    pairs.groups.receive(1, second);
    EXPECT_EQ(pairs.resumed(), window);
    EXPECT_EQ(pairs.next<Answer>(0).holding, nothing);
    EXPECT_EQ(pairs.groups.usage().take_overs, 0U);
  }
}

TEST(TakeOver, RecallsTheFourOldestAndTakesFromOne) {
  Pairs pairs(8, 1);
  for (unsigned group = 0; group < 8; ++group) pairs.install(entry);
  pairs.claim(entry);
  for (unsigned group = 0; group < 4; ++group) EXPECT_EQ(pairs.report_idle(), group);
  for (unsigned group = 0; group < 4; ++group) EXPECT_EQ(pairs.resumed(), group == 0 ? nothing : entry);
  EXPECT_EQ(pairs.next<Answer>(0).holding, entry);
}

TEST(TakeOver, TurnsToOtherGroupsAfterItFoundSomeBusy) {
  Pairs pairs(5, 1);
  for (unsigned group = 0; group < 5; ++group) pairs.install(entry);
  const auto claimant = pairs.claim(entry);
  for (unsigned reply = 0; reply < 8; ++reply) {
    pairs.groups.receive(reply % 2, Activity{pairs.next<Recall>(reply % 2).group, 1, true});
  }
  for (unsigned group = 0; group < 4; ++group) EXPECT_EQ(pairs.resumed(), entry);
  pairs.ask(0, claimant, pairs.next<Answer>(0).ask_again_at, entry);
  EXPECT_EQ(pairs.next<Recall>(0).group, 4U);
}

TEST(TakeOver, HoldsBackAnAskThatCrossesTheRecall) {
  Pairs pairs(1, 1);
  const auto victim = pairs.install(entry);
  const auto claimant = pairs.claim(entry);
  pairs.ask(1, victim, 1, window);
  pairs.report_idle();
  EXPECT_EQ(pairs.resumed(), entry);
  EXPECT_EQ(pairs.next<Answer>(0).group, claimant);
  EXPECT_EQ(pairs.next<Answer>(1).holding, window);
}

TEST(TakeOver, EndsWhenTheVictimLeavesInstead) {
  Pairs pairs(1, 1);
  const auto victim = pairs.install(entry);
  pairs.claim(entry);
  pairs.next<Recall>(0);
  pairs.leave(victim);
  EXPECT_EQ(pairs.next<Answer>(0).holding, entry);
  EXPECT_EQ(pairs.groups.usage().take_overs, 0U);
}

}  // namespace
}  // namespace weir::test
