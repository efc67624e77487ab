// The shared ring against a plain queue.
#include <gtest/gtest.h>

#include <deque>
#include <memory>
#include <random>

#include "driver/abi/notices.hpp"
#include "driver/abi/ring.hpp"

namespace weir::abi {
namespace {

class Rings : public testing::Test {
 protected:
  bool push(std::uint64_t tag, std::size_t size) {
    const std::vector<std::byte> bytes(size, static_cast<std::byte>(tag));
    const Bytes piece = bytes;
    return writer.push(Picoseconds(tag), Send{0, {.tag = tag}}, {&piece, 1});
  }

  std::unique_ptr<Ring> ring = std::make_unique<Ring>();
  RingWriter<Request> writer{*ring};
  RingReader<Request> reader{*ring};
  std::mt19937_64 random{1};
};

TEST_F(Rings, KeepRecordsInOrderThroughWrapsAndOverflows) {
  std::deque<std::pair<std::uint64_t, std::size_t>> expected;
  unsigned refusals = 0;
  for (std::uint64_t step = 0; step < 20'000; ++step) {
    ASSERT_EQ(reader.is_empty(), expected.empty());
    if (expected.empty() || random() % 100 < 55) {
      const std::size_t size = random() % (step % 3 == 0 ? max_inline_bytes + 1 : 40);
      if (push(step, size)) {
        expected.emplace_back(step, size);
      } else {
        ASSERT_FALSE(expected.empty());
        ++refusals;
      }
      continue;
    }
    const auto [tag, size] = expected.front();
    const auto record = reader.front();
    ASSERT_TRUE(record);
    ASSERT_EQ(record->time.count(), tag);
    ASSERT_EQ(std::get<Send>(record->value).envelope.tag, tag);
    ASSERT_TRUE(std::ranges::equal(record->bytes, std::vector(size, static_cast<std::byte>(tag))));
    reader.pop();
    reader.release();
    expected.pop_front();
  }
  EXPECT_GT(refusals, 100);
  EXPECT_GT(ring->written, 20 * Ring::capacity);
}

TEST_F(Rings, KeepATrickleInTheirFirstPage) {
  for (std::uint64_t tag = 0; tag < 1000; ++tag) {
    ASSERT_TRUE(push(tag, tag % 40));
    const auto record = reader.front();
    ASSERT_TRUE(record);
    ASSERT_EQ(record->time.count(), tag);
    ASSERT_LT(record->bytes.data() - ring->bytes.data(), 4096);
    reader.pop();
    reader.release();
  }
}

TEST_F(Rings, LeadNoReaderOutsideWhenOverwritten) {
  unsigned refused = 0;
  for (int round = 0; round < 5000; ++round) {
    const RecordHeader header{
        {},
        round % 4 == 0 ? RecordHeader::filler : static_cast<std::uint32_t>(random() % 16),
        static_cast<std::uint32_t>(random() >> (32 + random() % 32))};
    std::memcpy(ring->bytes.data(), &header, sizeof header);
    ring->written = 1 + (random() >> (40 + random() % 24));
    const auto record = RingReader<Request>(*ring).front();
    if (!record) {
      ++refused;
      continue;
    }
    ASSERT_LE(record->bytes.data() + record->bytes.size(),
              ring->bytes.data() + std::min<std::uint64_t>(ring->written, Ring::capacity));
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 5000);
}

}  // namespace
}  // namespace weir::abi
