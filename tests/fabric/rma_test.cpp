// Remote reads and writes, and receipts, between two NICs.
#include <gmock/gmock.h>

#include "tests/fabric/rig.hpp"
#include "tests/support/refusal.hpp"

namespace weir::test {
namespace {

using abi::Status;
using testing::HasSubstr;

constexpr std::uint64_t key = 0xfeed'0000'0000'0001, base = 5000;
constexpr std::uint8_t both = abi::remote_read | abi::remote_write, endpoint = 7, own_endpoint = 5;

Buffer counting(std::size_t length, std::size_t from) {
  Buffer bytes(length);
  for (std::size_t at = 0; at < length; ++at) bytes[at] = static_cast<std::byte>((from + at) % 251 + 1);
  return bytes;
}

// Rank 0 reaches into the region of rank 1.
class Rma : public testing::Test {
 protected:
  explicit Rma(const char* configuration = "tiny") : rig(platform_of(configuration), 2) { expose(both, 0); }

  void expose(std::uint8_t rights, std::uint8_t reported) {
    finish(1,
           abi::Expose{key, address_of(region), region.size(), base, endpoint, rights, reported, ++cookie});
    rig.hosts[1].events.clear();
  }

  Status finish(Rank rank, const abi::Command& command, Bytes bytes = {}) {
    rig.post(rank, start, command, bytes);
    rig.run();
    return rig.status(rank, cookie);
  }

  Status write(const Buffer& bytes, abi::Remote to, std::optional<std::uint64_t> data = {}) {
    return finish(
        0, abi::Write{1, to, address_of(bytes), bytes.size(), data.has_value(), data.value_or(0), ++cookie},
        bytes.size() <= abi::max_inline_bytes ? Bytes(bytes) : Bytes());
  }

  Status read(Buffer& into, abi::Remote from) {
    return finish(0, abi::Read{1, from, address_of(into), into.size(), ++cookie});
  }

  static abi::Remote at(std::uint64_t offset) { return {key, base + offset, endpoint, own_endpoint}; }

  Rig rig;
  Buffer region = Buffer(50'000);
  abi::Cookie cookie = 0;
  Picoseconds start{};
};

TEST_F(Rma, MovesExactlyItsBytesAndTellsTheTargetNothing) {
  for (const std::size_t length : {0, 1, 512, 513, 8192, 8193, 49'997}) {
    const Buffer bytes = counting(length, length);
    Buffer expected = region, back(length);
    std::ranges::copy(bytes, expected.begin() + 3);
    EXPECT_EQ(write(bytes, at(3)), Status::ok);
    EXPECT_TRUE(region == expected) << length;
    EXPECT_EQ(read(back, at(3)), Status::ok);
    EXPECT_TRUE(back == bytes) << length;
  }
  EXPECT_TRUE(rig.hosts[1].events.empty());
}

TEST_F(Rma, DataReachesTheTargetWithItsWrite) {
  for (const std::size_t length : {0, 504, 505, 8192, 8193}) {
    const Buffer bytes = counting(length, length);
    EXPECT_EQ(write(bytes, at(0), ~length), Status::ok);
    EXPECT_TRUE(std::equal(bytes.begin(), bytes.end(), region.begin())) << length;
    const auto access = std::get<abi::Accessed>(rig.hosts[1].events.back().event);
    EXPECT_EQ(std::tuple(access.peer, access.place.key, access.place.endpoint, access.place.own_endpoint),
              std::tuple(0, key, endpoint, own_endpoint));
    EXPECT_EQ(std::tuple(access.has_data, access.data, access.length), std::tuple(true, ~length, length));
  }
  EXPECT_EQ(rig.hosts[1].events.size(), 5);
}

TEST_F(Rma, ARegionReportsTheAccessesThatItWasAskedTo) {
  for (const std::uint8_t reported : {abi::remote_read, abi::remote_write}) {
    expose(both, reported);
    for (const std::size_t length : {0, 8, 9000}) {
      Buffer bytes(length);
      write(bytes, at(0));
      read(bytes, at(0));
    }
    ASSERT_EQ(rig.hosts[1].events.size(), 3);
    for (const Raised& raised : rig.hosts[1].events)
      EXPECT_EQ(std::get<abi::Accessed>(raised.event).right, reported);
  }
}

TEST_F(Rma, RefusesWrongKeysBoundsAndRights) {
  for (const std::size_t length : {8, 9000}) {
    Buffer bytes = counting(length, 0);
    expose(both, both);
    for (const abi::Remote place : {abi::Remote{key + 1, base, endpoint}, abi::Remote{key, base, 0},
                                    abi::Remote{key, base - 1, endpoint}, at(region.size() - length + 1),
                                    abi::Remote{key, ~0ULL, endpoint}}) {
      EXPECT_EQ(write(bytes, place, 1), Status::denied);
      EXPECT_EQ(read(bytes, place), Status::denied);
    }
    EXPECT_TRUE(rig.hosts[1].events.empty());
    expose(abi::remote_read, 0);
    EXPECT_EQ(write(bytes, at(0)), Status::denied);
    expose(abi::remote_write, 0);
    EXPECT_EQ(read(bytes, at(0)), Status::denied);
    finish(1, abi::Hide{key, endpoint, ++cookie});
    EXPECT_EQ(write(bytes, at(0)), Status::denied);
    EXPECT_TRUE(bytes == counting(length, 0) && region == Buffer(region.size()));
  }
}

TEST_F(Rma, AFaultAtTheTargetReachesTheInitiator) {
  finish(1, abi::Expose{key, RecordingHost::unmapped, 9000, base, endpoint, both, both, ++cookie});
  for (const std::size_t length : {8, 9000}) {
    Buffer bytes(length);
    EXPECT_EQ(write(bytes, at(0)), Status::fault);
    EXPECT_EQ(read(bytes, at(0)), Status::fault);
  }
  EXPECT_EQ(rig.hosts[1].events.size(), 1) << "only the region's Done";
}

TEST_F(Rma, DescriptorsThatMakeNoSenseAreRefused) {
  const auto fault = [&](const abi::Command& command) { return refusal([&] { rig.post(0, {}, command); }); };
  EXPECT_THAT(fault(abi::Write{2}), HasSubstr("rank that does not exist"));
  EXPECT_THAT(fault(abi::Write{1, {}, 64, 8}), HasSubstr("inline bytes"));
  EXPECT_THAT(fault(abi::Write{1, {}, 0, 9000}), HasSubstr("null buffer"));
  EXPECT_THAT(fault(abi::Write{1, {.own_endpoint = 8}}), HasSubstr("endpoint"));
  EXPECT_THAT(fault(abi::Read{1, {.endpoint = 8}}), HasSubstr("endpoint"));
  EXPECT_THAT(fault(abi::Read{1, {}, 64, 1ULL << 40}), HasSubstr("longer than"));
  EXPECT_THAT(fault(abi::Expose{.address = 2, .length = ~0ULL}), HasSubstr("last address"));
  EXPECT_THAT(fault(abi::Expose{.rights = 4}), HasSubstr("unknown right"));
  EXPECT_THAT(fault(abi::Hide{.endpoint = 8}), HasSubstr("endpoint"));
}

class RmaTimes : public Rma {
 protected:
  RmaTimes() : Rma("standard") {}

  // From the command's arrival at the NIC to its Done there.
  template <class Act>
  std::int64_t cycles_of(Act act) {
    const Picoseconds cycle = rig.platform.switches.cycle, latency = rig.platform.nic.latency;
    start = (rig.now() / cycle + 100'000) * cycle - latency;
    act();
    return (rig.done(0, cookie).at - start - 2 * latency) / cycle;
  }

  // Two links, a router and the packet's own flits.
  static constexpr std::int64_t one_way(std::int64_t flits) { return 2 * 20 + 6 + flits; }
};

TEST_F(RmaTimes, AShortWriteOrAReceiptTakesOneRoundTrip) {
  const Buffer bytes(8);
  EXPECT_EQ(cycles_of([&] { write(bytes, at(0)); }), one_way(2) + one_way(1));
  EXPECT_EQ(cycles_of([&] { finish(0, abi::Send{1, {}, ++cookie}, bytes); }), one_way(2) + one_way(1));
}

TEST_F(RmaTimes, LongTransfersRunNearTheLinkRateButNotAbove) {
  region.resize(1 << 20);
  expose(both, 0);
  Buffer bytes(region.size());
  const std::int64_t flits = 256 * 65;
  const auto near = testing::AllOf(testing::Gt(flits + 2 * one_way(0)), testing::Lt(flits * 11 / 10));
  EXPECT_THAT(cycles_of([&] { write(bytes, at(0)); }), near);
  EXPECT_THAT(cycles_of([&] { read(bytes, at(0)); }), near);
}

TEST_F(RmaTimes, AnOfferWithAReceiptEndsAfterItsFetch) {
  const Buffer bytes(9000);
  rig.post(0, {}, abi::Offer{1, {}, address_of(bytes), bytes.size(), 77, 0, 1});
  rig.run();
  const auto offered = std::get<abi::Offered>(rig.hosts[1].events.back().event);
  finish(1, abi::Fetch{0, offered.offer, address_of(region), bytes.size(), ++cookie});
  EXPECT_EQ(rig.done(0, 77).at - rig.done(1, cookie).at, one_way(1) * rig.platform.switches.cycle);
}

}  // namespace
}  // namespace weir::test
