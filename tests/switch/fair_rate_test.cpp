// One output's offers, against arithmetic by hand. Both engines run, and must agree.
#include <gtest/gtest.h>

#include <random>

#include "driver/manager/switch_tables.hpp"
#include "tests/switch/testbench.hpp"

namespace weir::test {
namespace {

constexpr unsigned output = 2;
constexpr std::uint16_t here = manager::name_of_link(output), elsewhere = 999, capacity = 64000;
constexpr hw::Claim nothing{}, started{{}, true}, sharing{{here, 0}, true};

hw::Claim taking(std::uint16_t rate) { return {{elsewhere, rate}, true}; }

class FairRate : public testing::Test {
 protected:
  FairRate() { bench.engine->configure(manager::capacity_writes(bench.shape, 0, capacity)); }

  void tell(const hw::Claim& earlier, const hw::Claim& later, unsigned from = 0) {
    bench.send(from, {{.kind = hw::PacketKind::rate, .destination = output, .paced = true},
                      hw::RateHeader{.offer = hw::no_limit, .later = later, .earlier = earlier}});
  }

  int offer(const hw::Claim& claim, sim::Cycle after = 100) {
    bench.run(after);
    tell(claim, claim);
    bench.run(20);
    return std::get<hw::RateHeader>(bench.outputs.back().packet.header).offer.rate;
  }

  Testbench bench{"full"};
};

TEST_F(FairRate, SharesWhatFlowsThatAreLimitedElsewhereLeave) {
  for (const hw::Claim& claim : {taking(4000), taking(12000), sharing, sharing}) tell(nothing, claim);
  EXPECT_EQ(offer(sharing), (capacity - 16000) / 2);
  EXPECT_EQ(offer(taking(12000)), (24000 + 12000) / 2);
  EXPECT_EQ(offer(nothing), capacity / 4);
  tell(sharing, nothing);
  EXPECT_NEAR(offer(sharing), capacity - 16000, 1);
  tell(sharing, nothing);
  EXPECT_NEAR(offer(taking(4000)), capacity - 12000, 1);
}

TEST_F(FairRate, OffersAnEqualShareOfALinkThatOthersFill) {
  for (const hw::Claim& claim : {taking(capacity), started}) tell(nothing, claim);
  EXPECT_EQ(offer(started), capacity / 2);
}

TEST_F(FairRate, TakesUnpacedTrafficOffForOnePeriod) {
  tell(nothing, sharing);
  for (int packet = 0; packet < 16; ++packet) bench.send_message(1, output, 59);
  EXPECT_NEAR(offer(sharing, 2000), capacity, 1);
  EXPECT_NEAR(offer(sharing, 2000), capacity - hw::link_rate / 4., 100);
  EXPECT_NEAR(offer(sharing, 100 * hw::rate_period), capacity, 1);

  for (int packet = 0; packet < 200; ++packet) bench.send_message(1, output, 64);
  bench.run(3 * hw::rate_period);
  tell(sharing, sharing);
  bench.run(100);
  const auto last = std::find_if(
      bench.outputs.rbegin(), bench.outputs.rend(),
      [](const Testbench::Output& each) { return each.packet.link.kind == hw::PacketKind::rate; });
  EXPECT_NEAR(std::get<hw::RateHeader>(last->packet.header).offer.rate, hw::link_rate / 16., 1);
}

TEST_F(FairRate, IsRightAgainAfterItsSumsHaveWrapped) {
  std::mt19937 random(1);
  std::vector<hw::Claim> claims(18'000);
  for (std::size_t flow = 0; flow < claims.size(); ++flow) {
    claims[flow] = random() % 2 == 0 ? sharing : taking(random());
    tell(nothing, claims[flow], flow % 8);
    if (flow % 50 == 0) bench.send_message(flow % 8, output, random() % 65);
  }
  for (std::size_t flow = 0; flow < claims.size(); ++flow) tell(claims[flow], nothing, flow % 8);
  for (const hw::Claim& claim : {sharing, sharing}) tell(nothing, claim);
  EXPECT_EQ(offer(sharing, 100'000), capacity / 2);
}

TEST_F(FairRate, RatePacketsDoNotWaitARoundEach) {
  for (int packet = 0; packet < 10; ++packet) bench.send_message(1, output, 64);
  for (int flow = 0; flow < 50; ++flow) tell(nothing, started);
  bench.run(65 + 2 * 50 + 20);
  EXPECT_GE(bench.outputs.size(), 51);
}

}  // namespace
}  // namespace weir::test
