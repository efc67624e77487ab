#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "tests/support/reduction_reference.hpp"
#include "tests/switch/testbench.hpp"

namespace weir::test {
namespace {

using Buffer = std::vector<std::byte>;

constexpr sim::Cycle pass_latency = 12, level_latency = 5;
constexpr hw::Signature float_sum{hw::Collective::allreduce, hw::Operator::sum, hw::ElementType::float32};

sim::Packet contribution(const Testbench& bench, hw::Slot slot, const Buffer& bytes,
                         hw::Signature signature = float_sum) {
  sim::Packet packet{{.kind = hw::PacketKind::segment, .flits = sim::flits_for(bench.shape, bytes.size())},
                     hw::SegmentHeader{.slot = slot, .wants_data = true, .signature = signature},
                     sim::Payload(bytes.size())};
  std::ranges::copy(bytes, packet.payload.data());
  return packet;
}

// Close in size, so that nearly every addition rounds.
Buffer random_floats(std::size_t bytes, std::mt19937& random) {
  std::vector<float> values(bytes / sizeof(float));
  for (float& value : values) value = std::uniform_real_distribution<float>(-1e3, 1e3)(random);
  const auto raw = std::as_bytes(std::span(values));
  return {raw.begin(), raw.end()};
}

// The order that docs/switch.md promises.
Buffer sum_by_halves(std::span<const Buffer> operands) {
  if (operands.size() == 1) return operands.front();
  Buffer sum = sum_by_halves(operands.first((operands.size() + 1) / 2));
  reduce(float_sum.op, float_sum.element_type, sum,
         sum_by_halves(operands.subspan((operands.size() + 1) / 2)), sum);
  return sum;
}

std::vector<unsigned> random_ports(std::size_t count, std::mt19937& random) {
  std::vector<unsigned> all(16), chosen;
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sample(all, std::back_inserter(chosen), static_cast<int>(count), random);
  return chosen;
}

TEST(CollectiveUnit, SumsInTheOrderOfItsPortsWhateverTheOrderOfArrival) {
  Testbench bench("standard");
  std::mt19937 random(1);
  for (std::size_t round = 0; round < 150; ++round) {
    const std::vector<unsigned> ports = random_ports(2 + round % 15, random);
    bench.install(3, ports);
    std::vector<Buffer> operands;
    std::vector<std::size_t> arrivals;
    for (std::size_t child = 0; child < ports.size(); ++child) {
      operands.push_back(random_floats(192, random));
      arrivals.push_back(child);
    }
    std::shuffle(arrivals.begin(), arrivals.end(), random);
    bench.outputs.clear();
    for (const std::size_t child : arrivals) {
      bench.send(ports[child], contribution(bench, {.entry = 3}, operands[child]));
      bench.run(random() % 3);
    }
    bench.run(60);

    const Buffer expected = sum_by_halves(operands);
    ASSERT_EQ(bench.outputs.size(), ports.size());
    for (const Testbench::Output& output : bench.outputs) {
      ASSERT_TRUE(std::equal(expected.begin(), expected.end(), output.packet.payload.data())) << round;
    }
  }
}

TEST(CollectiveUnit, TakesTwelveCyclesAndFiveForEachLevelOfAlus) {
  Testbench bench("standard");
  std::mt19937 random(2);
  for (std::size_t children = 1; children <= 16; ++children) {
    const std::vector<unsigned> ports = random_ports(children, random);
    bench.install(0, ports);
    const sim::Cycle sent_at = bench.now;
    for (const unsigned port : ports) bench.send(port, contribution(bench, {}, Buffer(64)));
    bench.run(60);
    EXPECT_EQ(bench.outputs.back().cycle - sent_at,
              pass_latency + level_latency * std::bit_width(children - 1));
  }
}

TEST(CollectiveUnit, StreamsFourGroupsOnDifferentPortsAtLineRate) {
  Testbench bench("standard");
  for (std::uint16_t entry = 0; entry < 4; ++entry)
    bench.install(entry, {entry, entry + 4U, entry + 8U, entry + 12U});
  for (std::uint16_t position = 0; position < 16; ++position) {
    for (std::uint16_t port = 0; port < 16; ++port) {
      bench.send(port,
                 contribution(bench, {position, true, static_cast<std::uint16_t>(port % 4)}, Buffer(4096)));
    }
  }
  bench.run(1200);
  ASSERT_EQ(bench.outputs.size(), 16 * 16);
  EXPECT_EQ(bench.outputs.back().cycle - bench.outputs.front().cycle, 15 * 65 + 3);  // one job starts a cycle
}

TEST(CollectiveUnit, StartsAWideJobAmongNarrowStreams) {
  Testbench bench("standard");
  bench.install(0, {0, 1});
  bench.install(1, {2, 3});
  bench.install(2, {1, 2, 4});
  const auto stream = [&](unsigned port, std::uint16_t entry) {
    for (std::uint16_t position = 0; position < 16; ++position) {
      bench.send(port, contribution(bench, {position, true, entry}, Buffer(4096)));
    }
  };
  for (const unsigned port : {1, 2}) bench.send(port, contribution(bench, {.entry = 2}, Buffer(64)));
  stream(0, 0), stream(1, 0);
  bench.run(30);
  stream(2, 1), stream(3, 1);
  bench.run(170);
  bench.send(4, contribution(bench, {.entry = 2}, Buffer(64)));
  bench.run(120);
  EXPECT_EQ(std::ranges::count(bench.outputs, 4, &Testbench::Output::port), 1);
}

TEST(CollectiveUnit, ReportsEachKindOfDisagreementToAll) {
  Testbench bench("standard");
  bench.install(0, {2, 7, 11});
  std::array<hw::Signature, 5> others;
  others.fill(float_sum);
  others[0].collective = hw::Collective::reduce;
  others[1].op = hw::Operator::max;
  others[2].element_type = hw::ElementType::int32;
  others[3].root = 1;
  others[4].length = 1ULL << 39;
  for (const hw::Signature& other : others) {
    bench.outputs.clear();
    for (const unsigned port : {2, 7, 11})
      bench.send(port, contribution(bench, {}, Buffer(64), port == 7 ? other : float_sum));
    bench.run(60);
    ASSERT_EQ(bench.outputs.size(), 3);
    for (const Testbench::Output& output : bench.outputs) {
      EXPECT_TRUE(std::get<hw::SegmentHeader>(output.packet.header).mismatch);
      EXPECT_EQ(output.packet.link.flits, 0);
    }
  }
}

TEST(CollectiveUnit, IsNotClockedWhileItWaitsForALateMember) {
  Testbench bench("standard");
  bench.install(0, {0, 1});
  bench.send(0, contribution(bench, {}, Buffer(64)));
  bench.run(100'000);
  EXPECT_LE(bench.engine->clocked_cycles(), 6);
  EXPECT_TRUE(bench.outputs.empty());
}

}  // namespace
}  // namespace weir::test
