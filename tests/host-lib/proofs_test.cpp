// Every algorithm, proved by the checker; and the checker, shown to find each kind of fault.
#include <gmock/gmock.h>

#include <random>

#include "tests/host-lib/checker.hpp"

namespace weir::test {
namespace {

using host::Algorithm;
using host::Collective;
using host::Method;
using host::Placement;
using host::Schedule;
using host::Sharing;
using host::Step;
using testing::HasSubstr;

using Subject = std::pair<Collective, Algorithm>;

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (int index = 0; index < host::collective_count; ++index) {
    const auto collective = static_cast<Collective>(index);
    if (family_of(collective) != collective) continue;
    for (const Algorithm algorithm : algorithms_for(collective)) all.emplace_back(collective, algorithm);
  }
  return all;
}

std::string name_subject(const testing::TestParamInfo<Subject>& info) {
  std::string name =
      name_of(info.param.first) + ("_" + std::string(host::algorithm_names.at(int(info.param.second))));
  std::ranges::replace(name, '-', '_');
  return name;
}

bool can_run(const Case& checked) {
  return can_run(checked.method.algorithm, checked.method.sharing,
                 {.collective = checked.collective, .ordered = checked.ordered}, checked.placement);
}

bool may_be_uneven(Collective collective) {
  return has_blocks(collective) && collective != Collective::alltoall;
}

// A vector has a cell for each member and one more, so that no message is empty and shares differ. Order is
// proved wherever the algorithm claims it. Roots, in-place, uneven blocks and long messages vary with the
// count and the radix.
void prove_up_to(const Subject& subject, int most_members, int most_radix) {
  const auto [collective, algorithm] = subject;
  const int least_radix = algorithm == Algorithm::two_phase ? 1 : 2;
  for (int members = 1; members <= most_members; ++members) {
    for (int radix = least_radix; radix <= (has_radix(algorithm, collective) ? most_radix : 2); ++radix) {
      Case checked{collective, Placement::packed(members, 1), {algorithm, radix}};
      checked.uneven = may_be_uneven(collective) && (members + radix) % 4 == 0;
      checked.cells = !has_blocks(collective) ? members + 1 : checked.uneven ? 2 : 1;
      checked.root = (members * members + radix * 5) / 3 % members;
      checked.in_place = (members + radix) % 3 == 0;
      checked.method.segment = collective == Collective::alltoallv ? cell_bytes : 0;
      checked.method.cutting.weight = (members + radix) % 2 == 0 ? 1 : host::long_work;
      ASSERT_EQ(fault_in(checked), "");
      checked.ordered = true;
      if (!reduces(collective) || !can_run(checked)) continue;
      ASSERT_EQ(fault_in(checked), "");
    }
  }
}

class Proof : public testing::TestWithParam<Subject> {};
INSTANTIATE_TEST_SUITE_P(, Proof, testing::ValuesIn(subjects()), name_subject);

TEST_P(Proof, ForUpTo20MembersAndRadix8) { prove_up_to(GetParam(), 20, 8); }

class FullProof : public Proof {};
INSTANTIATE_TEST_SUITE_P(, FullProof, testing::ValuesIn(subjects()), name_subject);

TEST_P(FullProof, ForUpTo130MembersAndRadix16) { prove_up_to(GetParam(), 130, 16); }

// Hosts are full, uneven or interleaved. Segments and pieces are a few cells, so that short vectors cross
// every boundary.
void prove_random_cases(unsigned seed, int count, int most_members) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const std::vector<Subject> all = subjects();
  for (int proved = 0; proved < count;) {
    const auto [collective, algorithm] = all[below(static_cast<int>(all.size()))];
    std::vector<int> machines(1 + below(most_members));
    const int layout = below(3), share = 1 + below(5);
    for (int member = 0; member < std::ssize(machines); ++member)
      machines[member] = layout == 0 ? member / share : below(share + 2);
    if (layout == 1) std::ranges::sort(machines);
    Case checked{
        collective,
        Placement(machines),
        {below(4) == 0 ? Algorithm::offload : algorithm, 2 + below(7), Sharing(below(4)), 2 + below(4)}};
    checked.method.segment = below(2) * (1 + below(12)) * cell_bytes;
    checked.method.cutting = {below(2) * (1 + below(4)) * cell_bytes, below(40) * cell_bytes, below(2) == 0,
                              host::Size{1} << 4 * below(4)};
    checked.cells = 1 + below(has_blocks(collective) ? 5 : 60);
    checked.root = below(checked.placement.members());
    checked.ordered = reduces(collective) && below(2) == 0;
    checked.in_place = below(2) == 0;
    checked.uneven = may_be_uneven(collective) && below(2) == 0;
    if (!can_run(checked)) continue;
    const bool bundles = collective == Collective::alltoallv && algorithm != Algorithm::pairwise;
    if (bundles && checked.placement.hosts() > 1)
      checked.method.quorum = below(2 * checked.placement.members());
    ASSERT_EQ(fault_in(checked), "");
    ++proved;
  }
}

TEST(Proofs, RandomPlacementsSegmentsAndPieces) { prove_random_cases(1, 6000, 14); }
TEST(FullProofs, RandomPlacementsSegmentsAndPieces) { prove_random_cases(2, 30000, 48); }

// The quorums run from one that every member meets, past those that only some do, to one that none does.
TEST(Proofs, AVoteOnBundlesGoesEitherWay) {
  for (const Algorithm algorithm : {Algorithm::bruck, Algorithm::two_phase}) {
    for (int members = 4; members <= 14; ++members) {
      for (int quorum = 1; quorum < 2 * members; ++quorum) {
        const Method method{.algorithm = algorithm, .segment = 2 * cell_bytes, .quorum = quorum};
        ASSERT_EQ(fault_in({.collective = Collective::alltoallv,
                            .placement = Placement::packed(members, 1 + members % 3),
                            .method = method,
                            .cells = 3,
                            .in_place = quorum % 2 == 0,
                            .uneven = true}),
                  "");
      }
    }
  }
}

// Changes member 1's first or last step of a kind.
std::string fault_after(const Case& checked, Step::Kind kind, const std::function<void(Step&)>& change,
                        bool last = false) {
  EXPECT_EQ(fault_in(checked), "");
  return fault_in(checked, [&](int member, Schedule& schedule) {
    if (member != 1) return;
    change(last ? *std::ranges::find(schedule.steps.rbegin(), schedule.steps.rend(), kind, &Step::kind)
                : *std::ranges::find(schedule.steps, kind, &Step::kind));
  });
}

Case allreduce(bool ordered = false) {
  return {.collective = Collective::allreduce,
          .placement = Placement::packed(4, 1),
          .method = {Algorithm::multiplying},
          .cells = 3,
          .ordered = ordered};
}

TEST(Checker, FindsMessagesThatDoNotMatch) {
  EXPECT_THAT(fault_after(allreduce(), Step::Kind::send, [](Step& step) { step.tag += 9; }),
              HasSubstr("never ends"));
  EXPECT_THAT(fault_after(allreduce(), Step::Kind::send, [](Step& step) { step.from.bytes -= cell_bytes; }),
              HasSubstr("not as long"));
}

TEST(Checker, FindsAContributionThatIsLostOrDoubled) {
  EXPECT_THAT(fault_after(allreduce(), Step::Kind::reduce, [](Step& step) { step.kind = Step::Kind::copy; }),
              HasSubstr("wrong contributors"));
  EXPECT_THAT(fault_after(allreduce(), Step::Kind::reduce, [](Step& step) { step.with = step.from; }),
              HasSubstr("twice"));
}

TEST(Checker, FindsOperandsInAnotherOrder) {
  const auto swap = [](Step& step) { std::swap(step.from, step.with); };
  EXPECT_THAT(fault_after(allreduce(true), Step::Kind::reduce, swap), HasSubstr("out of order"));
  EXPECT_THAT(fault_after(allreduce(), Step::Kind::reduce, swap, true), HasSubstr("different bits"));
}

TEST(Checker, FindsARace) {
  const auto forget_waits = [](int /*member*/, Schedule& schedule) {
    std::ranges::fill(schedule.waiter_starts, 0);
  };
  EXPECT_THAT(fault_in(allreduce(), forget_waits), HasSubstr("race"));
}

TEST(Checker, FindsADeadlock) {
  // Each member's first two steps are a send and a receive: now the receive waits for the send.
  const auto send_first = [](int /*member*/, Schedule& schedule) {
    schedule.waiters.insert(schedule.waiters.begin(), 1);
    for (std::size_t step = 1; step < schedule.waiter_starts.size(); ++step) ++schedule.waiter_starts[step];
    ++schedule.awaited[1];
    std::erase(schedule.first_steps, 1);
  };
  EXPECT_THAT(fault_in(allreduce(), send_first), HasSubstr("never ends"));
}

TEST(Checker, FindsABarrierThatLeaks) {
  const auto all_at_once = [](int /*member*/, Schedule& schedule) {
    std::ranges::fill(schedule.waiter_starts, 0);
    schedule.first_steps.resize(schedule.steps.size());
    std::iota(schedule.first_steps.begin(), schedule.first_steps.end(), 0);
  };
  EXPECT_THAT(
      fault_in({Collective::barrier, Placement::packed(4, 1), {Algorithm::dissemination}}, all_at_once),
      HasSubstr("early"));
}

}  // namespace
}  // namespace weir::test
