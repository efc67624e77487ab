#include "host-lib/choice.hpp"

#include <gmock/gmock.h>

#include <set>
#include <string>

namespace weir::host {
namespace {

std::vector<Collective> all_collectives() {
  std::vector<Collective> all;
  for (int i = 0; i <= static_cast<int>(Collective::neighbor_alltoallw); ++i) all.push_back(Collective(i));
  return all;
}

TEST(Choice, TenCollectivesGoToTheSwitch) {
  for (const Mode mode : {Mode::automatic, Mode::offload}) {
    std::vector<std::string> offloaded;
    for (const Collective collective : all_collectives()) {
      const auto reason = why_host(mode, {collective, 8});
      if (!reason) offloaded.emplace_back(name_of(collective));
      EXPECT_EQ(reason.value_or(Reason::no_tree), Reason::no_tree);
    }
    EXPECT_THAT(offloaded, testing::UnorderedElementsAre("barrier", "bcast", "reduce", "allreduce", "gather",
                                                         "scatter", "allgather", "allgatherv",
                                                         "reduce_scatter_block", "reduce_scatter"));
  }
}

TEST(Choice, MpichModeOffloadsNothing) {
  for (const Collective collective : all_collectives())
    EXPECT_EQ(why_host(Mode::mpich, {collective, 8}), Reason::mode);
}

TEST(Choice, EachObstacleIsNamed) {
  const auto why = [](const Facts& facts) { return why_host(Mode::offload, facts); };
  EXPECT_EQ(why({Collective::barrier, 1}), Reason::one_rank);
  EXPECT_EQ(why({.collective = Collective::bcast, .members = 4, .empty = true}), Reason::no_data);
  EXPECT_EQ(why({.collective = Collective::reduce, .members = 4, .arithmetic = Reason::user_operator}),
            Reason::user_operator);
  EXPECT_EQ(why({.collective = Collective::gather, .members = 4, .arithmetic = Reason::datatype}),
            std::nullopt);
}

// The two groups of an intercommunicator differ in size, and must still give one reason.
TEST(Choice, BothSidesOfAnIntercommunicatorAgree) {
  for (const int members : {1, 3}) {
    EXPECT_EQ(why_host(Mode::offload, {Collective::allreduce, members, true}), Reason::intercommunicator);
  }
}

TEST(Choice, ReasonsReadDifferently) {
  std::set<std::string> texts{""};
  for (int i = 0; i <= static_cast<int>(Reason::earlier_mismatch); ++i) {
    EXPECT_TRUE(texts.insert(describe(Reason(i))).second) << i;
  }
}

TEST(Choice, ModesAreParsedOrRefusedByName) {
  EXPECT_EQ(parse_mode("auto"), Mode::automatic);
  EXPECT_EQ(parse_mode("switch"), Mode::offload);
  EXPECT_EQ(parse_mode("mpich"), Mode::mpich);
  EXPECT_THAT([] { parse_mode("swich"); },
              testing::ThrowsMessage<std::invalid_argument>(testing::AllOf(
                  testing::HasSubstr("swich"), testing::HasSubstr("auto, switch, host, mpich"))));
}

}  // namespace
}  // namespace weir::host
