// Matching against two plain lists, and what it costs.
#include <algorithm>
#include <list>
#include <random>

#include "tests/provider/scripted_nic.hpp"

namespace weir::test {
namespace {

using Matching = ProviderTest;

// A receive, or a message if it has a source and ignores nothing.
struct Item {
  std::uint64_t number;
  std::optional<Rank> source;
  std::uint64_t tag, ignore;
};

bool matches(const Item& receive, const Item& message) {
  return (!receive.source || receive.source == message.source) &&
         (receive.tag | receive.ignore) == (message.tag | receive.ignore);
}

// Removes the first item that fits, and gives its number.
template <class Fits>
std::optional<std::uint64_t> take_first(std::list<Item>& items, Fits fits) {
  const auto found = std::ranges::find_if(items, fits);
  if (found == items.end()) return std::nullopt;
  const std::uint64_t number = found->number;
  items.erase(found);
  return number;
}

// With 32 masks, so that indices are dropped and rebuilt.
TEST_F(Matching, AgreesWithASearchInOrder) {
  std::mt19937 random(1);
  std::list<Item> receives, messages;
  std::size_t pairs = 0;
  for (std::uint64_t number = 1; number <= 20000; ++number) {
    Item item{number, random() % 3, random() % 16, 0};
    std::optional<std::uint64_t> receive = number, message = number;
    const bool receives_lead = number / 500 % 2 == 0;
    if (random() % 10 < (receives_lead ? 7 : 3)) {
      if (random() % 3 == 0) item.source.reset();
      if (random() % 2 == 0) item.ignore = random() % 16;
      const fi_addr_t source = item.source ? at(*item.source) : FI_ADDR_UNSPEC;
      ASSERT_EQ(fi_trecv(ep, nullptr, 0, nullptr, source, item.tag, item.ignore, label(number)), 0);
      message = take_first(messages, [&](const Item& other) { return matches(item, other); });
      if (!message) receives.push_back(item);
    } else {
      ASSERT_EQ(fi_tinjectdata(ep, nullptr, 0, number, at(*item.source), item.tag), 0);
      receive = take_first(receives, [&](const Item& other) { return matches(other, item); });
      if (!receive) messages.push_back(item);
    }

    const auto outcomes = session.drain();
    ASSERT_EQ(outcomes.size(), receive && message ? 1 : 0) << "step " << number;
    if (outcomes.empty()) continue;
    ASSERT_EQ(outcomes[0].op_context, label(*receive));
    ASSERT_EQ(outcomes[0].data, *message);
    ++pairs;
  }
  EXPECT_GT(pairs, 9000);
}

// A search in order would take 5e9 steps in each round.
TEST_F(Matching, DeepQueuesInOppositeOrdersEndWithinSeconds) {
  constexpr std::uint64_t count = 100000;
  const auto start = std::chrono::steady_clock::now();
  const auto send_all = [&] {
    for (std::uint64_t tag = 0; tag < count; ++tag)
      must(fi_tinject(ep, nullptr, 0, at(tag % 1024), tag), "fi_tinject");
    fi_cq_read(queue, nullptr, 0);
  };
  for (const bool expected : {true, false}) {
    if (!expected) send_all();
    for (std::uint64_t tag = count; tag-- > 0;) {
      const fi_addr_t source = tag % 2 == 0 ? FI_ADDR_UNSPEC : at(tag % 1024);
      must(fi_trecv(ep, nullptr, 0, nullptr, source, tag, 0, label(tag)), "fi_trecv");
    }
    if (expected) send_all();
    EXPECT_EQ(std::ranges::count_if(session.drain(),
                                    [](const Outcome& done) { return done.op_context == label(done.tag); }),
              count);
  }
  EXPECT_LT(std::chrono::steady_clock::now() - start, std::chrono::seconds(20));
}

TEST_F(Matching, SmallMessagesAndCollectivesAllocateNothingOnceWarm) {
  const auto group = session.join({0, 2});
  Data from(8192), into(8192);
  const auto round = [&] {
    for (const std::size_t length : {8, 8192}) {
      for (const int tag : {1, 2})
        must(fi_tsend(ep, from.data(), length, nullptr, at(0), tag, nullptr), "fi_tsend");
      for (const int tag : {2, 1}) {  // the first is expected, the second is not
        must(fi_trecv(ep, into.data(), length, nullptr, at(0), tag, 0, nullptr), "fi_trecv");
        session.drain();
      }
    }
    must(fi_allreduce(ep, from.data(), 1, nullptr, into.data(), nullptr, fi_mc_addr(group.get()), FI_DOUBLE,
                      FI_SUM, 0, nullptr),
         "fi_allreduce");
    nic.raise(abi::Done{nic.last<abi::Collective>().cookie}, Data(8));
    only();
  };
  nic.allocations = 0;
  round();
  EXPECT_GT(std::exchange(nic.allocations, 0), 0) << "the counter sees nothing";
  for (int i = 0; i < 300; ++i) round();
  EXPECT_EQ(nic.allocations, 0);
}

class UndirectedMatching : public ProviderTest {
 protected:
  UndirectedMatching() : ProviderTest({.caps = FI_TAGGED}) {}
};

TEST_F(UndirectedMatching, IgnoresTheSourceOfAReceive) {
  ASSERT_EQ(fi_trecv(ep, nullptr, 0, nullptr, at(3), 5, 0, nullptr), 0);
  ASSERT_EQ(fi_tinject(ep, nullptr, 0, at(7), 5), 0);
  EXPECT_EQ(only().source, at(7));
}

}  // namespace
}  // namespace weir::test
