#include <gmock/gmock.h>

#include <numeric>

#include "tests/fabric/trial.hpp"
#include "tests/support/refusal.hpp"

namespace weir::test {
namespace {

using testing::HasSubstr;

// Offers `from` at rank 0, and fetches `length` bytes of it to `to` at rank 1.
void transfer(Rig& rig, std::uint64_t from, std::uint64_t offered, std::uint64_t to, std::uint64_t length) {
  rig.post(0, {}, abi::Offer{1, {.tag = 7}, from, offered, 1});
  rig.run();
  const auto offer = std::get<abi::Offered>(rig.hosts[1].events.back().event);
  EXPECT_EQ(offer.length, offered);
  EXPECT_EQ(offer.envelope.tag, 7);
  rig.post(1, {}, abi::Fetch{0, offer.offer, to, length, 2});
  rig.run();
}

TEST(Messages, TakeTheCyclesOfTheirLinksAndRouters) {
  Rig rig(platform_of("standard"), 32);
  const Picoseconds cycle = rig.platform.switches.cycle, posted = 100 * cycle - rig.platform.nic.latency;
  rig.post(0, posted, abi::Send{1, {}}, Buffer(8));
  rig.post(16, posted, abi::Send{31, {}}, Buffer(4096));
  rig.run();
  EXPECT_EQ(rig.hosts[1].events.at(0).at, (100 + 2 * 20 + 6 + 2) * cycle + rig.platform.nic.latency);
  EXPECT_EQ(rig.hosts[31].events.at(0).at, (100 + 4 * 20 + 3 * 6 + 65) * cycle + rig.platform.nic.latency);
}

TEST(Messages, LongOnesArriveWholeOrCutShort) {
  Rig rig(platform_of("tiny"), 2);
  Buffer from(100'001);
  for (std::size_t at = 0; at < from.size(); ++at) from[at] = static_cast<std::byte>(at % 251 + 1);
  for (const std::size_t length : {100'001, 32'768, 513, 1, 0}) {
    Buffer to(from.size()), expected(from.size());
    std::copy_n(from.begin(), length, expected.begin());
    rig.hosts[0].done.clear();
    transfer(rig, address_of(from), from.size(), address_of(to), length);
    EXPECT_TRUE(to == expected) << length;
    EXPECT_EQ(rig.status(0, 1), abi::Status::ok);
    EXPECT_EQ(rig.status(1, 2), abi::Status::ok);
  }
}

TEST(Messages, AFaultAtTheSenderIsReportedAtBothEnds) {
  Rig rig(platform_of("tiny"), 2);
  Buffer to(2000);
  transfer(rig, RecordingHost::unmapped, to.size(), address_of(to), to.size());
  EXPECT_EQ(rig.status(0, 1), abi::Status::fault);
  EXPECT_EQ(rig.status(1, 2), abi::Status::fault);
}

TEST(Messages, AFaultAtTheReceiverIsReportedThere) {
  Rig rig(platform_of("tiny"), 2);
  const Buffer from(2000);
  transfer(rig, address_of(from), from.size(), RecordingHost::unmapped, from.size());
  EXPECT_EQ(rig.status(0, 1), abi::Status::ok);
  EXPECT_EQ(rig.status(1, 2), abi::Status::fault);
}

TEST(Messages, GiveBackTheirQueueSpaceAQuarterAtATime) {
  Rig rig(platform_of("tiny"), 2);
  const std::size_t bytes = 1024 - abi::send_queue_cost(0);
  for (int message = 0; message < 129; ++message) rig.post(0, {}, abi::Send{1, {}}, Buffer(bytes));
  rig.run();
  ASSERT_EQ(rig.hosts[0].events.size(), 2);
  EXPECT_EQ(std::get<abi::Drained>(rig.hosts[0].events[1].event).bytes, abi::send_queue_bytes / 4);
}

TEST(Commands, ThatMakeNoSenseAreRefusedWithTheirFault) {
  Rig rig(platform_of("tiny"), 3);
  const auto fault = [&](const abi::Command& command, const std::vector<std::uint16_t>& words = {}) {
    return refusal([&] { rig.post(0, {}, command, std::as_bytes(std::span(words))); });
  };
  EXPECT_THAT(fault(abi::Send{3, {}}), HasSubstr("rank that does not exist"));
  EXPECT_THAT(fault(abi::Offer{1, {}, 0, 10}), HasSubstr("null buffer"));
  EXPECT_THAT(fault(abi::Fetch{1, 0, 64, 1ULL << 40}), HasSubstr("longer than"));
  EXPECT_THAT(fault(abi::Join{}, {0}), HasSubstr("fewer than two"));
  EXPECT_THAT(fault(abi::Join{}, {0, 1, 1}), HasSubstr("twice"));
  EXPECT_THAT(fault(abi::Join{}, {1, 2}), HasSubstr("not a member"));
  EXPECT_THAT(fault(abi::Collective{.signature = {.op = hw::Operator::product}}), HasSubstr("switches lack"));
  hw::Signature eight_bytes = moving(hw::Collective::bcast);
  eight_bytes.length = 8;
  EXPECT_THAT(fault(abi::Collective{.signature = eight_bytes, .takes = {1, 8}}),
              HasSubstr("outside its vector"));
  EXPECT_THAT(fault(abi::Collective{.signature = eight_bytes, .gives = {0, 8}}), HasSubstr("inline bytes"));
}

}  // namespace
}  // namespace weir::test
