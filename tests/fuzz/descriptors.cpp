// The targets that post descriptors, with no driver to keep them in order.
#include "rtl-sim/fabric/kernel.hpp"
#include "rtl-sim/time/keeper.hpp"
#include "rtl-sim/topology/topology.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/targets.hpp"

namespace weir::fuzz {
namespace {

constexpr unsigned most_turns = 300;

// Its memory is the first 4 GiB, less the first page.
class CheckingHost final : public sim::Host {
 public:
  void raise(Picoseconds visible_at, const abi::Event& /*event*/, Bytes bytes) override {
    require(visible_at >= std::exchange(last_event_, visible_at), "an event is stamped before the last");
    require(bytes.size() <= abi::max_inline_bytes, "an event has too many inline bytes");
    touch(bytes);
  }

  bool read(std::uint64_t address, std::span<std::byte> into) override {
    std::ranges::fill(into, std::byte{1});
    return has(address, into.size());
  }

  bool write(std::uint64_t address, Bytes from) override {
    touch(from);
    return has(address, from.size());
  }

 private:
  static bool has(std::uint64_t address, std::size_t size) {
    require(size <= ~address, "a transfer goes past the last address");
    return address >= 4096 && address + size <= 1ULL << 32;
  }

  void touch(Bytes bytes) { copy_.assign(bytes.begin(), bytes.end()); }

  Picoseconds last_event_{};
  std::vector<std::byte> copy_;
};

manager::Network network_of(const Script& script) {
  return sim::build_network(script.platform, Script::ranks, "packed", 1, script.ranks_per_host);
}

// A rank that posts what the script says, and otherwise lets its clock run.
class RingEnd {
 public:
  explicit RingEnd(abi::Slot& slot) : slot_(slot), commands_(slot.commands), events_(slot.events) {}

  void take(const Script::Step& step) {
    const Bytes bytes = step.bytes;
    if (step.delay != 0ns) pass(step.delay);
    if (const auto* request = std::get_if<abi::Request>(&step.deed)) {
      std::ignore = commands_.push(clock_, *request, {&bytes, 1});
      return;
    }
    const auto [offset, value] = std::get<Script::Poke>(step.deed);
    constexpr std::size_t in_use = offsetof(abi::Slot, commands) + 4096;
    std::memcpy(reinterpret_cast<std::byte*>(&slot_) + offset % in_use, &value, sizeof value);
  }

  void pass(Picoseconds time) {
    slot_.account.clock = clock_ += time;
    while (!events_.is_empty() && events_.front()) events_.pop();
    events_.release();
  }

 private:
  abi::Slot& slot_;
  abi::RingWriter<abi::Request> commands_;
  abi::RingReader<abi::Event> events_;
  Picoseconds clock_{};
};

}  // namespace

void commands(const std::string& input) {
  const Script script(input);
  const manager::Network network = network_of(script);
  std::array<CheckingHost, Script::ranks> hosts;
  std::array<sim::Host*, Script::ranks> pointers{};
  std::ranges::transform(hosts, pointers.begin(), [](CheckingHost& host) { return &host; });
  sim::Fabric fabric(script.platform, network, pointers, {.links = true});

  std::array<Picoseconds, Script::ranks> clocks{};
  for (const Script::Step& step : script.steps) {
    const auto submit = [&]<class Fields>(const Fields& fields) {
      if constexpr (std::is_convertible_v<Fields, abi::Command>)
        fabric.submit(step.rank, clocks[step.rank] += step.delay, fields, step.bytes);
    };
    if (const auto* request = std::get_if<abi::Request>(&step.deed)) std::visit(submit, *request);
  }
  for (unsigned turn = 0; turn < most_turns / 4 && sim::next_device_work() != abi::never; ++turn)
    sim::run_devices_until(sim::next_device_work() + 400ns);
  std::ignore = fabric.counters();
}

// All DMA fails, for these ranks have no process.
void rings(const std::string& input) {
  const Script script(input);
  const manager::Network network = network_of(script);
  const sim::Channel channel(script.platform, Script::ranks, script.ranks_per_host, {});
  sim::Keeper keeper(channel, script.platform, network, {}, {.is_of_the_run = [](pid_t) { return false; }});
  std::vector<RingEnd> ranks;
  for (Rank rank = 0; rank < Script::ranks; ++rank) ranks.emplace_back(channel.slot(rank));

  for (const Script::Step& step : script.steps) {
    ranks[step.rank].take(step);
    if (step.delay != 0ns) keeper.advance({});
  }
  for (unsigned turn = 0; turn < most_turns; ++turn) {
    const sim::Keeper::Status status = keeper.advance({});
    keeper.audit();
    if (status == sim::Keeper::Status::idle) break;
    if (turn == most_turns / 8) {
      for (Rank rank = 0; rank < Script::ranks; ++rank) keeper.retire(rank);
    } else if (status == sim::Keeper::Status::held) {
      for (RingEnd& rank : ranks) rank.pass(1us);
    }
  }
}

}  // namespace weir::fuzz
