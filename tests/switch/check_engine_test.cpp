// The check engine must notice every way in which the RTL can depart from its twin.
#include "rtl-sim/engines/check_engine.hpp"

#include <gmock/gmock.h>

#include <cstring>

#include "driver/manager/switch_tables.hpp"
#include "rtl-sim/engines/fast/fast_engine.hpp"

namespace weir::test {
namespace {

enum class Fault {
  none,
  late_packet,
  early_packet,
  lost_packet,
  wrong_header,
  wrong_last_byte,
  late_credit,
  wrong_credit
};

constexpr const hw::Configuration& tiny = *hw::find_configuration("tiny");

struct Sink : sim::Ports {
  void packet(unsigned /*port*/, sim::Cycle /*cycle*/, sim::Packet&& /*packet*/) override {}
  void credit(unsigned /*port*/, sim::Cycle /*cycle*/, hw::Credit /*credit*/) override {}
};

// Stands between a sound switch and the check engine.
struct Saboteur final : sim::Ports {
  void packet(unsigned port, sim::Cycle cycle, sim::Packet&& packet) override {
    sim::Payload copy(packet.payload.size());
    std::memcpy(copy.data(), packet.payload.data(), copy.size());
    if (fault == Fault::wrong_last_byte) copy.data()[copy.size() - 1] ^= std::byte{1};
    if (fault == Fault::wrong_header) ++std::get<hw::MessageHeader>(packet.header).data;
    cycle += fault == Fault::late_packet ? 1 : fault == Fault::early_packet ? -1 : 0;
    if (fault != Fault::lost_packet) next->packet(port, cycle, {packet.link, packet.header, copy});
  }

  void credit(unsigned port, sim::Cycle cycle, hw::Credit credit) override {
    credit.flits += fault == Fault::wrong_credit ? 1 : 0;
    next->credit(port, cycle + (fault == Fault::late_credit ? 1 : 0), credit);
  }

  Fault fault = Fault::none;
  sim::Ports* next = nullptr;
} saboteur;

std::string verdict_on(Fault fault) {
  saboteur.fault = fault;
  const sim::SwitchModel faulty{&tiny, [](sim::Ports& outputs) {
                                  saboteur.next = &outputs;
                                  return sim::make_fast_engine(tiny, saboteur);
                                }};
  Sink sink;
  const auto engine = sim::make_check_engine(faulty, "leaf0", sink);
  engine->configure(manager::routing_writes({.routes = {3}}, tiny, 1));
  const sim::Payload payload(64);
  std::memset(payload.data(), 7, payload.size());
  engine->packet(1, 10, {{.flits = 2}, hw::MessageHeader{}, payload});
  try {
    while (engine->next_work() != sim::never) engine->run_until(engine->next_work() + 1);
  } catch (const sim::EnginesDiffer& difference) {
    return difference.what();
  }
  return "none";
}

TEST(CheckEngine, NamesTheSwitchPortCycleAndPacketOfAnyDifference) {
  using testing::HasSubstr;
  EXPECT_EQ(verdict_on(Fault::none), "none");
  EXPECT_THAT(verdict_on(Fault::late_packet),
              HasSubstr("switch leaf0, port 3, cycle 16: only fast sends the send packet"));
  EXPECT_THAT(verdict_on(Fault::early_packet), HasSubstr("port 3, cycle 15: only rtl sends"));
  EXPECT_THAT(verdict_on(Fault::lost_packet), HasSubstr("port 3, cycle 16: only fast sends"));
  EXPECT_THAT(verdict_on(Fault::wrong_header), HasSubstr("port 3, cycle 16: the headers differ"));
  EXPECT_THAT(verdict_on(Fault::wrong_last_byte), HasSubstr("byte 63 of"));
  EXPECT_THAT(verdict_on(Fault::late_credit), HasSubstr("port 1, cycle 15: only fast sends the credit"));
  EXPECT_THAT(verdict_on(Fault::wrong_credit), HasSubstr("rtl sends the credit of 4 flits"));
}

}  // namespace
}  // namespace weir::test
