#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>

#include "tests/switch/testbench.hpp"

namespace weir::test {
namespace {

constexpr sim::Cycle router_latency = 6;

const hw::MessageHeader& header_of(const Testbench::Output& output) {
  return std::get<hw::MessageHeader>(output.packet.header);
}

// The share of all output cycles that carry a flit, once the queues have filled.
double throughput_under_uniform_load(unsigned flits, sim::Cycle cycles) {
  Testbench bench("standard");
  std::mt19937 random(1);
  for (unsigned port = 0; port < bench.shape.ports; ++port) {
    for (sim::Cycle sent = 0; sent < 2 * cycles; sent += flits + 1)
      bench.send_message(port, random() % bench.shape.ports, flits);
  }
  bench.run(cycles);
  bench.outputs.clear();
  bench.run(cycles);
  return static_cast<double>(bench.outputs.size() * (flits + 1)) /
         static_cast<double>(cycles * bench.shape.ports);
}

class EachConfiguration : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Router, EachConfiguration, testing::Values("standard", "full", "tiny"),
                         [](const auto& each) { return std::string(each.param); });

TEST_P(EachConfiguration, CutsThroughInSixCyclesWhateverTheLength) {
  Testbench bench(GetParam());
  for (const unsigned flits : {0U, 1U, bench.shape.packet_flits}) {
    const sim::Cycle sent_at = bench.now;
    bench.send_message(1, 2, flits);
    bench.run(100);
    EXPECT_EQ(bench.outputs.back().cycle, sent_at + router_latency);
    EXPECT_EQ(bench.outputs.back().port, 2);
  }
}

TEST_P(EachConfiguration, DeliversEveryPacketWholeAndInOrder) {
  Testbench bench(GetParam());
  std::mt19937 random(2);
  std::map<std::pair<unsigned, unsigned>, std::deque<std::pair<std::uint64_t, unsigned>>> expected;
  for (std::uint64_t tag = 0; tag < 3000; ++tag) {
    const unsigned from = random() % bench.shape.ports;
    const unsigned to = random() % 3 == 0 ? 1 : random() % bench.shape.ports;
    const unsigned flits = random() % 2 == 0 ? random() % 3 : random() % (bench.shape.packet_flits + 1);
    bench.send_message(from, to, flits, tag);
    expected[{from, to}].emplace_back(tag, flits);
  }
  bench.run(30'000);

  ASSERT_EQ(bench.outputs.size(), 3000);
  for (const Testbench::Output& output : bench.outputs) {
    auto& flow = expected[{header_of(output).source, output.port}];
    const auto [tag, flits] = flow.front();
    flow.pop_front();
    ASSERT_EQ(header_of(output).tag, tag);
    ASSERT_EQ(output.packet.link.flits, flits);
    for (std::size_t at = 0; at < flits * sim::flit_bytes(bench.shape); ++at) {
      ASSERT_EQ(output.packet.payload.data()[at], static_cast<std::byte>(tag + at / 7));
    }
  }
}

TEST(Router, SendsAFlowBackToBack) {
  Testbench bench("standard");
  for (const unsigned flits : {1U, 1U, 2U, 64U, 64U, 1U}) bench.send_message(3, 9, flits);
  bench.run(200);
  ASSERT_EQ(bench.outputs.size(), 6);
  for (std::size_t next = 1; next < bench.outputs.size(); ++next) {
    EXPECT_EQ(bench.outputs[next].cycle,
              bench.outputs[next - 1].cycle + bench.outputs[next - 1].packet.link.flits + 1);
  }
}

TEST(Router, SendsToTwoOutputsOfOneInputAtOnce) {
  Testbench bench("standard");
  bench.send_message(0, 4, 64);
  bench.run(1);
  bench.send_message(1, 4, 64);
  bench.send_message(1, 5, 64);
  bench.run(200);
  ASSERT_EQ(bench.outputs.size(), 3);
  EXPECT_LE(bench.outputs[2].cycle - bench.outputs[1].cycle, 1);
}

TEST(Router, CarriesNinetyPercentOfUniformLongPackets) {
  const double throughput = throughput_under_uniform_load(64, 25'000);
  RecordProperty("throughput", std::to_string(throughput));
  EXPECT_GE(throughput, 0.90);
}

TEST(Router, CarriesMoreThanHalfOfUniformBareHeaders) {
  EXPECT_GE(throughput_under_uniform_load(0, 2000), 0.55);
}

TEST(Router, SharesAnOutputEqually) {
  Testbench bench("standard");
  for (unsigned from = 0; from < 16; ++from) {
    for (int packet = 0; packet < 20; ++packet) bench.send_message(from, 5, 8);
  }
  bench.run(2000);
  bench.outputs.resize(16 * 10);
  std::map<unsigned, unsigned> served;
  for (const Testbench::Output& output : bench.outputs) ++served[header_of(output).source];
  for (unsigned from = 0; from < 16; ++from) EXPECT_EQ(served[from], 10) << from;
}

TEST(Router, PassesPacketsThatWaitForAStalledOutput) {
  Testbench bench("standard");
  bench.stalled_sinks = 1 << 4;
  for (int packet = 0; packet < 45; ++packet) bench.send_message(0, 4, 64);
  bench.send_message(0, 5, 64);
  bench.run(4000);
  EXPECT_EQ(std::ranges::count(bench.outputs, 4, &Testbench::Output::port),
            (bench.shape.buffer_flits - 1) / 65);
  EXPECT_EQ(bench.outputs.back().port, 5);
}

TEST(Router, IsNotClockedWhileIdle) {
  Testbench bench("standard");
  bench.run(1000);
  EXPECT_EQ(bench.engine->clocked_cycles(), 0);
  bench.send_message(0, 1, 3);
  bench.run(100'000);
  EXPECT_LE(bench.engine->clocked_cycles(), 12 + 2 * 3);  // the packet, and the ends of two periods
}

}  // namespace
}  // namespace weir::test
