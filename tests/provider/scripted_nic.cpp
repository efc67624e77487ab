#include "tests/provider/scripted_nic.hpp"

#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "driver/clock/rank.h"

namespace weir::test {
namespace {

ScriptedNic* current = nullptr;
int open_brackets = 0;
bool inside_nic = false;

// Checks that the provider has bracketed its call, and keeps the NIC's own allocations out of the count.
struct Inside {
  Inside() {
    inside_nic = true;
    EXPECT_GT(open_brackets, 0) << "the queue pair was used outside weir_rank_enter and weir_rank_leave";
  }
  ~Inside() { inside_nic = false; }
};

void* counted(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  if (current != nullptr && open_brackets > 0 && !inside_nic) ++current->allocations;
  return memory;
}

// Before libfabric first looks for providers.
const int provider_path_set = setenv("FI_PROVIDER_PATH", WEIR_PROVIDER_PATH, 1);

}  // namespace

ScriptedNic::ScriptedNic() { current = this; }

ScriptedNic::~ScriptedNic() {
  EXPECT_EQ(open_brackets, 0);
  current = nullptr;
}

bool ScriptedNic::post(const abi::Command& command, std::span<const Bytes> pieces) {
  const Inside inside;
  if (full && std::holds_alternative<abi::Send>(command)) return false;
  Data bytes;
  for (const Bytes piece : pieces) {
    const auto* start = reinterpret_cast<const std::uint8_t*>(piece.data());
    bytes.insert(bytes.end(), start, start + piece.size());
  }
  EXPECT_LE(bytes.size(), abi::max_inline_bytes);
  loop_back(command, bytes);
  posted.push_back({command, std::move(bytes)});
  return true;
}

void ScriptedNic::loop_back(const abi::Command& command, const Data& bytes) {
  if (const auto* send = std::get_if<abi::Send>(&command))
    raise(abi::Received{send->peer, send->envelope}, bytes);
  if (const auto* region = std::get_if<abi::Expose>(&command)) raise(abi::Done{region->cookie});
  if (const auto* region = std::get_if<abi::Hide>(&command)) raise(abi::Done{region->cookie});
  if (const auto* offer = std::get_if<abi::Offer>(&command)) {
    offers_.emplace(++next_offer_, *offer);
    raise(abi::Offered{offer->peer, offer->envelope, next_offer_, offer->length});
  }
  if (const auto* fetch = std::get_if<abi::Fetch>(&command)) {
    const abi::Offer offer = offers_.at(fetch->offer);
    offers_.erase(fetch->offer);
    if (fetch->peer != offer.peer || fetch->length > offer.length) throw std::logic_error("a bad fetch");
    if (fetch->length > 0) {
      std::memcpy(reinterpret_cast<void*>(fetch->address), reinterpret_cast<void*>(offer.address),
                  fetch->length);
    }
    raise(abi::Done{fetch->cookie});
    raise(abi::Done{offer.cookie});
  }
}

std::optional<driver::Delivery> ScriptedNic::take() {
  if (events.empty()) return std::nullopt;
  const abi::Event event = events.front().first;
  delivered_ = std::move(events.front().second);
  events.pop_front();
  return driver::Delivery{event, std::as_bytes(std::span(delivered_))};
}

std::optional<driver::Delivery> ScriptedNic::poll() {
  const Inside inside;
  ++polls;
  return take();
}

// An event takes a microsecond to come.
std::optional<driver::Delivery> ScriptedNic::wait(std::optional<Picoseconds> timeout) {
  const Inside inside;
  ++waits;
  if (events.empty() && !timeout) throw std::logic_error("a wait that would never end");
  now += events.empty() ? *timeout : std::chrono::microseconds(1);
  return take();
}

Outcome ProviderTest::only() {
  const std::vector<Outcome> outcomes = session.drain();
  EXPECT_EQ(outcomes.size(), 1);
  return outcomes.at(0);
}

}  // namespace weir::test

weir::driver::QueuePair* weir::driver::QueuePair::open() { return test::current; }
void weir_rank_enter(const char* /*call*/) { ++weir::test::open_brackets; }
void weir_rank_leave() { --weir::test::open_brackets; }
std::int64_t weir_rank_now() { return weir::test::current->now.count(); }

// GCC takes an inlined free() for a mismatch with new.
[[gnu::noinline]] void* operator new(std::size_t size) { return weir::test::counted(std::malloc(size)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto step = static_cast<std::size_t>(alignment);
  return weir::test::counted(std::aligned_alloc(step, (size + step - 1) / step * step));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/,
                                       std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
