#include "rtl-sim/engines/replay.hpp"

#include <gmock/gmock.h>

#include <cstring>

#include "driver/manager/switch_tables.hpp"
#include "rtl-sim/engines/fast/fast_engine.hpp"

namespace weir::test {
namespace {

constexpr const hw::Configuration& tiny = *hw::find_configuration("tiny");

// A fast switch forwards one message, which arrives in cycle 1,000. If `misleads`, the replay hears of
// another route.
void run_beside(sim::Replay& replay, bool misleads) {
  sim::FanOut nowhere{};
  const auto engine = sim::make_recorded_engine(
      [](sim::Ports& outputs) { return sim::make_fast_engine(tiny, outputs); }, replay, nowhere);
  engine->configure(manager::routing_writes({.routes = {3}}, tiny, 1));
  if (misleads) replay.configured(manager::routing_writes({.routes = {2}}, tiny, 1));
  const sim::Payload payload(64);
  std::memset(payload.data(), 7, payload.size());
  engine->packet(1, 1000, {{.flits = 2}, hw::MessageHeader{}, payload});
  while (engine->next_work() != sim::never) engine->run_until(engine->next_work() + 1);
}

TEST(Replay, FollowsASwitchToTheEndOfTheRun) {
  sim::Replay replay(sim::load_switch_model(tiny), "leaf0", sim::never);
  run_beside(replay, false);
  replay.finish(1'000'000'000);
  EXPECT_EQ(replay.now(), 1'000'000'000);
}

TEST(Replay, NoticesThatTheRtlSendsSomethingElse) {
  sim::Replay replay(sim::load_switch_model(tiny), "leaf0", sim::never);
  const auto run = [&] {
    run_beside(replay, true);
    replay.finish(2000);
  };
  EXPECT_THAT(run, testing::ThrowsMessage<sim::EnginesDiffer>(
                       testing::HasSubstr("switch leaf0, port 2, cycle 1006: only rtl sends")));
}

TEST(Replay, StopsAtItsEnd) {
  sim::Replay replay(sim::load_switch_model(tiny), "leaf0", 900);
  run_beside(replay, true);
  replay.finish(2000);
  EXPECT_EQ(replay.now(), 900);
}

}  // namespace
}  // namespace weir::test
