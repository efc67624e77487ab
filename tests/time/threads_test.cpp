// The real driver and the real keeper on two threads of one process, so that ThreadSanitizer sees both ends
// of every ring.
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <random>
#include <thread>

#include "cli/launch/journal.hpp"
#include "driver/clock/rank_clock.hpp"
#include "driver/nic/queue_pair.hpp"
#include "rtl-sim/time/keeper.hpp"
#include "rtl-sim/topology/topology.hpp"

namespace {

const weir::sim::Channel* shared = nullptr;

}  // namespace

// ThreadSanitizer knows memory by its address, so the driver gets the keeper's mapping and not a second one.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void* __real_mmap(void* at, std::size_t size, int rights, int flags, int file, off_t offset);
extern "C" void* __wrap_mmap(void* at, std::size_t size, int rights, int flags, int file, off_t offset) {
  if (shared == nullptr || file != shared->memory())
    return __real_mmap(at, size, rights, flags, file, offset);
  return reinterpret_cast<std::byte*>(&shared->header()) + offset;
}
// NOLINTEND(bugprone-reserved-identifier)

namespace weir {
namespace {

// The rank sends to itself. A burst can fill the command ring, and a sleep after it the event ring.
class Stress {
 public:
  void run(int rounds) {
    for (int round = 0; round < rounds && !testing::Test::HasFailure(); ++round) {
      const bool is_heavy = round % 8 == 0;
      for (std::uint64_t count = 1 + random_() % (is_heavy ? 60 : 4); count > 0; --count) send(is_heavy);
      if (round % 16 == 0) driver::Pause().lasted_until(driver::now() + 200us);
      const std::uint64_t way = random_() % 3;
      while (received < sent_.size())
        take(way == 0 ? nic_.poll() : way == 1 ? nic_.wait(300ns) : nic_.wait());
      if (round % 32 == 0) {
        for (int poll = 0; poll < 3000; ++poll) take(nic_.poll());  // until it counts as spinning
      }
    }
  }

  std::uint64_t received = 0;
  bool has_seen_backlog = false;

 private:
  static std::vector<std::byte> content(std::uint64_t tag, std::size_t size) {
    return std::vector(size, static_cast<std::byte>(tag));
  }

  void send(bool is_heavy) {
    const std::uint64_t tag = sent_.size();
    const std::vector<std::byte> bytes =
        content(tag, random_() % (is_heavy ? abi::max_inline_bytes + 1 : 64));
    const Bytes piece = bytes;
    while (!nic_.post(abi::Send{0, {.tag = tag}}, {&piece, 1})) take(nic_.wait());
    sent_.push_back(bytes.size());
    const driver::LibraryCall call("a note");
    driver::keeper_link().attach_to_journal(abi::Name{}, piece.first(piece.size() / 4));
    driver::keeper_link().note(driver::now(), abi::Named{static_cast<std::int32_t>(tag)});
  }

  void take(const std::optional<driver::Delivery>& delivery) {
    has_seen_backlog = has_seen_backlog || driver::keeper_link().slot().has_backlog;
    const auto* message = delivery ? std::get_if<abi::Received>(&delivery->event) : nullptr;
    if (message == nullptr) return;
    EXPECT_EQ(message->envelope.tag, received);
    EXPECT_TRUE(std::ranges::equal(delivery->bytes, content(received, sent_.at(received))));
    ++received;
  }

  driver::QueuePair& nic_ = *driver::QueuePair::open();
  std::mt19937_64 random_{1};
  std::vector<std::size_t> sent_;  // sizes
};

struct Names final : launch::JournalListener {
  void open(const sim::Channel& /*channel*/) override {}
  void take_bursts(Rank /*rank*/, Bytes /*bytes*/) override {}
  void close(Picoseconds /*end*/) override {}
  void take(Rank /*rank*/, Picoseconds /*time*/, const abi::Note& note, std::string_view text) override {
    const auto* named = std::get_if<abi::Named>(&note);
    if (named == nullptr) return;
    EXPECT_EQ(named->comm, count);
    EXPECT_EQ(text, std::string(text.size(), static_cast<char>(count)));
    ++count;
  }

  std::int32_t count = 0;
};

// The keeper sleeps only on the doorbell, so a lost wake-up of either side is a failure and not a delay.
void stress(int rounds) {
  constexpr int patience_ms = 60'000;
  const Platform platform;
  const manager::Network network = sim::build_network(platform, 1);
  const sim::Channel channel(platform, 1, 1, {.keeps_journal = true});
  shared = &channel;
  setenv(abi::channel_variable, std::to_string(channel.memory()).c_str(), 1);
  setenv(abi::rank_variable, "0", 1);
  sim::Keeper keeper(channel, platform, network, {}, {});
  Names names;
  launch::JournalReader journal(channel, names);

  std::optional<Stress> rank;
  std::atomic<bool> is_done = false;
  std::thread thread([&] {
    rank.emplace().run(rounds);
    driver::keeper_link().detach();
    is_done = true;
    eventfd_write(channel.doorbell(), 1);
  });
  while (!is_done) {
    const sim::Keeper::Status status = keeper.advance(1ms);
    keeper.audit();
    journal.read(keeper.reached());
    if (status == sim::Keeper::Status::busy) continue;
    pollfd doorbell{channel.doorbell(), POLLIN};
    ASSERT_EQ(poll(&doorbell, 1, patience_ms), 1);
    eventfd_t rings = 0;
    eventfd_read(channel.doorbell(), &rings);
  }
  thread.join();
  journal.finish(keeper.reached());
  EXPECT_EQ(names.count, rank->received);
  EXPECT_GT(channel.slot(0).commands.written, 20 * abi::Ring::capacity);
  EXPECT_TRUE(rank->has_seen_backlog);
}

TEST(TwoThreads, LoseNoRecordAndNoWakeUp) { stress(400); }
TEST(FullTwoThreads, LoseNoRecordAndNoWakeUp) { stress(8000); }

}  // namespace
}  // namespace weir
