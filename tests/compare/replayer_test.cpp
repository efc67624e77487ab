#include "driver/clock/replayer.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <vector>

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using Gaps = std::vector<abi::Gap>;
using Bursts = std::vector<std::int64_t>;

// One letter a call: A is an anchor, W a wait, c a read of the clock, p an empty poll and P a successful one.
// A digit is the burst before the next call, in microseconds.
Gaps calls(std::string_view letters) {
  Gaps gaps;
  abi::Gap next;
  for (const char letter : letters) {
    if (std::isdigit(letter) != 0) {
      next.burst = (letter - '0') * 1us;
      continue;
    }
    next.is_anchor = letter == 'A' || letter == 'W';
    next.call = letter == 'A' ? "anchor" : letter == 'W' ? "MPI_Wait" : letter == 'c' ? "clock" : "MPI_Test";
    gaps.push_back(next);
    next = {.follows_empty_poll = letter == 'p' || (letter == 'c' && next.follows_empty_poll)};
  }
  return gaps;
}

std::vector<std::byte> record(const Gaps& gaps) {
  std::vector<std::byte> bytes(gaps.size() * abi::GapWriter::most_bytes);
  std::byte* end = bytes.data();
  abi::GapWriter writer;
  for (const abi::Gap& gap : gaps) end = writer.write(gap, gap.call[4], end);  // a letter that no two share
  bytes.resize(end - bytes.data());
  return bytes;
}

struct Replayed {
  Bursts bursts;
  abi::ReplayReport report{};
};

Replayed replay(Bytes recording, std::string_view letters) {
  driver::Replayer replayer;
  replayer.open(recording);
  Replayed replayed;
  for (const abi::Gap& gap : calls(letters))
    replayed.bursts.push_back(replayer.burst_for(gap, replayed.report) / 1us);
  return replayed;
}

Replayed replay(std::string_view recorded, std::string_view letters) {
  return replay(record(calls(recorded)), letters);
}

TEST(Replayer, KeepsTheWorkAfterALoopOutOfIt) {
  EXPECT_EQ(replay("ApcP5cA", "ApcpcpcP5cA").bursts, (Bursts{0, 0, 0, 0, 0, 0, 0, 0, 5, 0}));
  EXPECT_EQ(replay("ApcpcpcP5cA", "AP5cA").bursts, (Bursts{0, 0, 5, 0}));
  EXPECT_EQ(replay("A3P5PA", "A3ppP5PA").bursts, (Bursts{0, 3, 0, 0, 5, 0}));
  EXPECT_EQ(replay("ApcP5cA", "ApcpcpcP5cA").report.misfit, 0us);
}

TEST(Replayer, KeepsALoopsOwnWorkInPlace) {
  EXPECT_EQ(replay("A1p2p3P4PA", "A1P2P3P4PA").bursts, (Bursts{0, 1, 2, 3, 4, 0}));
  EXPECT_EQ(replay("A1p2P3P4PA", "A1p2p3p4PA").bursts, (Bursts{0, 1, 2, 3, 4, 0}));
}

TEST(Replayer, LetsAProgramWaitOnlyIfItsTestHasFailed) {
  EXPECT_EQ(replay("A2pW5cA", "A2P5cA").bursts, (Bursts{0, 2, 5, 0}));
  EXPECT_EQ(replay("A2P5cA", "A2pW5cA").bursts, (Bursts{0, 2, 0, 5, 0}));
  EXPECT_EQ(replay("AP3W5WA", "Ap3W5WA").bursts, (Bursts{0, 0, 3, 5, 0}));
  EXPECT_EQ(replay("Apc3W5WA", "APc3W5WA").bursts, (Bursts{0, 0, 0, 3, 5, 0}));
}

TEST(Replayer, TellsWorkThatWasPutOffFromWorkThatWasNotDone) {
  const Replayed put_off = replay("A2p2p2p2PA", "A2P6A"), not_done = replay("A2p2p2p2PA", "A2PA");
  EXPECT_EQ(put_off.bursts, (Bursts{0, 2, 6}));
  EXPECT_EQ(put_off.report.misfit, 0us);
  EXPECT_EQ(not_done.report.misfit, 6us);
  EXPECT_EQ(replay("A2PA", "A2p2p2PA").report.misfit, 4us);
}

TEST(Replayer, TakesNoNoiseForMisfitWhereOnlyAPollsAnswerHasChanged) {
  EXPECT_EQ(replay("Ap2pA", "AP9pA").report.misfit, 0us);
  // Only work that moved between the same two anchors counts, and a wait is one.
  EXPECT_EQ(replay("Ap2pWpPA", "AP9pWpp3PA").report.misfit, 3us);
}

TEST(Replayer, TakesARowOfTestsForNoLoop) {
  const Replayed sooner = replay("ApppW5W5W5A", "APPPW5W5W5A"), later = replay("APPp5pWA", "Appp5pWA");
  EXPECT_EQ(sooner.bursts, (Bursts{0, 0, 0, 0, 0, 5, 5, 5}));
  EXPECT_EQ(sooner.report.misfit, 0us);
  EXPECT_EQ(later.bursts, (Bursts{0, 0, 0, 0, 5, 0, 0}));
  EXPECT_EQ(later.report.misfit, 0us);
}

std::string random_calls(std::mt19937& random, int anchors) {
  std::string letters;
  for (int i = 0; i < anchors; ++i) {
    for (unsigned left = random() % 30; left > 0; --left) letters += "pppPcW37"[random() % 8];
    letters += 'A';
  }
  return letters;
}

TEST(Replayer, IsExactOnTheSameCallsAndConservesComputeOnAnyOthers) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const std::string recorded = random_calls(random, 4);
    Bursts expected;
    for (const abi::Gap& gap : calls(recorded)) expected.push_back(gap.burst / 1us);
    std::string unmeasured = recorded;
    std::erase_if(unmeasured, [](char letter) { return std::isdigit(letter) != 0; });
    const Replayed same = replay(recorded, unmeasured), other = replay(recorded, random_calls(random, 4));
    ASSERT_EQ(same.bursts, expected) << recorded;
    ASSERT_FALSE(same.report.is_realigned || other.report.has_diverged) << recorded;
    ASSERT_EQ(std::reduce(other.bursts.begin(), other.bursts.end()),
              std::reduce(expected.begin(), expected.end()));
  }
}

TEST(Replayer, MeasuresFromWhereARecordingIsCutOff) {
  const std::vector<std::byte> whole = record(calls("1Ap2P3A"));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const Replayed replayed = replay(Bytes(whole).first(size), "9Ap9P9A");
    EXPECT_TRUE(replayed.report.has_diverged) << size;
    EXPECT_EQ(replayed.bursts.back(), 9) << size;
  }
}

}  // namespace
}  // namespace weir::test
