#include <fmt/core.h>

#include "tests/traffic/traffic.hpp"

namespace weir::test {
namespace {

using testing::ElementsAre;

std::string schedule_of(const std::vector<std::string>& blocks) {
  std::string text = fmt::format("num_ranks {}\n", blocks.size());
  for (std::size_t rank = 0; rank < blocks.size(); ++rank)
    text += fmt::format("rank {} {{\n{}\n}}\n", rank, blocks[rank]);
  return text;
}

std::vector<Ps> finishes(const std::vector<std::string>& blocks, const std::string& options = "") {
  const Json figures = workload("/dev/stdin " + options, schedule_of(blocks));
  std::vector<Ps> times;
  for (const Json& time : figures.at("rank_finish_seconds")) times.push_back(picoseconds(time));
  return times;
}

constexpr Ps eight_bytes = overhead + 8 * copy_a_byte;

TEST(Schedule, CalcsTakeTurnsOnTheirCpu) {
  EXPECT_THAT(finishes({"calc 100\ncalc 50", "calc 100\ncalc 50 cpu 1",
                        "a: calc 100\nb: calc 50 cpu 1\nb requires a", ""}),
              ElementsAre(150 * ns, 100 * ns, 150 * ns, 0));
  EXPECT_THAT(finishes({"calc 100"}, "--set host.compute_scale=0.5"), ElementsAre(50 * ns));
}

TEST(Schedule, IrequiresWaitsForAStartAndRequiresForAFinish) {
  const std::string calcs = "calc 30\na: calc 100\nb: calc 500 cpu 1\n";
  EXPECT_THAT(finishes({calcs + "b irequires a", calcs + "b requires a"}), ElementsAre(530 * ns, 630 * ns));
  EXPECT_THAT(finishes({"r: recv 0b from 0\ns: send 0b to 0\ns irequires r"}),
              ElementsAre(seen(overhead, 1, 1) + overhead));
}

TEST(Schedule, AShortMessageIsEagerAndCostsBothHosts) {
  EXPECT_THAT(finishes({"send 8b to 1", "recv 8b from 0"}),
              ElementsAre(eight_bytes, seen(eight_bytes, 1, 2) + eight_bytes));
  const Ps longest = overhead + 8192 * copy_a_byte;
  EXPECT_THAT(finishes({"send 8192b to 1", "c: calc 9000\nr: recv 8192b from 0\nr requires c"}),
              ElementsAre(longest, 9000 * ns + longest));
}

TEST(Schedule, ASendGoesBeforeACalcThatIsReadyWithIt) {
  EXPECT_THAT(finishes({"calc 5000\nsend 8b to 1", "recv 8b from 0"}),
              ElementsAre(eight_bytes + 5000 * ns, seen(eight_bytes, 1, 2) + eight_bytes));
}

TEST(Schedule, ALongMessageWaitsForItsReceive) {
  const Ps bulk_starts = in_nic(9000 * ns + 2 * overhead) + crossing(1, 1);
  EXPECT_THAT(finishes({"send 16384b to 1", "c: calc 9000\nr: recv 16384b from 0\nr requires c"}, unpaced),
              ElementsAre(bulk_starts + 3 * 65 * cycle + nic_latency + overhead,
                          bulk_starts + crossing(1, 4 * 65) + nic_latency + overhead));
}

// Which message the receive gets shows in the time to copy it.
TEST(Schedule, MatchesInTheOrderOfMpi) {
  const auto copied = [](const std::string& wanted) {
    const std::string receiver = "c: calc 9000\nr: recv 0b from " + wanted + "\nr requires c";
    const auto times = finishes(
        {"send 100b to 1 tag 1\nsend 200b to 1 tag 2\nsend 300b to 1 tag 2", receiver,
         "c: calc 2000\ns: send 400b to 1 tag 2\nt: send 500b to 1 tag 3\ns requires c\nt requires c"});
    return (times.at(1) - 9000 * ns - overhead) / copy_a_byte;
  };
  EXPECT_EQ(copied("-1 tag -1"), 100);
  EXPECT_EQ(copied("0 tag 2"), 200);
  EXPECT_EQ(copied("-1 tag 2"), 200);
  EXPECT_EQ(copied("2 tag -1"), 400);
  EXPECT_EQ(copied("-1 tag 3"), 500);
}

// Were the long message to pass the short ones that wait for the send queue, the last receive would not get
// it.
TEST(Schedule, KeepsItsOrderWhenTheSendQueueIsFull) {
  std::string sends, receives;
  for (int message = 0; message < 200; ++message) {
    sends += "send 8000b to 1\n";
    receives += "recv 8000b from 0\n";
  }
  const auto times = finishes(
      {sends + "send 9000b to 1", receives + "c: calc 900000 cpu 1\nr: recv 9000b from 0\nr requires c"},
      "--set host.overhead=0ns --set host.copy_bandwidth=10000GB/s");
  EXPECT_GT(times.at(0), 900'000 * ns);
}

TEST(Schedule, ThatCannotFinishSaysWhatIsLeft) {
  const Result result =
      type("weir traffic /dev/stdin",
           {schedule_of({"a: recv 8b from 1 tag 5\nb: calc 1\nb requires a", "send 9000b to 0 tag 6\ncalc 1",
                         "x: calc 1\ny: calc 1\nx requires y\ny irequires x"})});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err,
              HasSubstr("the schedule cannot finish: 5 of 6 operations left\n"
                        "weir: /dev/stdin:3: rank 0, a: recv 8b from 1 tag 5 waits for a message\n"
                        "weir: /dev/stdin:8: rank 1, send 9000b to 0 tag 6 waits for a receive\n"
                        "weir: /dev/stdin:4: rank 0, b: calc 1 waits for a\n"
                        "weir: /dev/stdin:12: rank 2, x: calc 1 waits for y\n"));
}

TEST(Schedule, NotesStrayMessagesAndOtherNics) {
  EXPECT_THAT(workload("/dev/stdin", schedule_of({"send 8b to 1 nic 1", ""})).at("notes").dump(),
              AllOf(HasSubstr("1 message met no receive, the first at /dev/stdin:3"),
                    HasSubstr("a host has one NIC")));
}

TEST(Schedule, EndsAtTheLimitOfSimulatedTime) {
  const Result result = type("weir traffic /dev/stdin --set host.compute_scale=1000",
                             {schedule_of({"calc 3600000000000\ncalc 3600000000000\ncalc 3600000000000"})});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("limit of simulated time"));
}

}  // namespace
}  // namespace weir::test
