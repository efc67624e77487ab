#include "tests/faults/scribbler.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "driver/abi/channel.hpp"

namespace weir::test {
namespace {

struct Target {
  const char* name;
  std::span<std::byte> bytes;
};

template <class Part>
Part& map(std::size_t offset) {
  const int memory = std::atoi(std::getenv(abi::channel_variable));
  return *static_cast<Part*>(mmap(nullptr, sizeof(Part), PROT_READ | PROT_WRITE, MAP_SHARED, memory, offset));
}

template <class Part>
std::span<std::byte> all_of(Part& part) {
  return {reinterpret_cast<std::byte*>(&part), sizeof part};
}

// A scribble anywhere would nearly always hit bytes that are not in use, so each field is a target too.
std::vector<Target> targets(abi::Header& header, abi::Slot& slot) {
  constexpr std::size_t in_use = 3072;
  return {{"slot", all_of(slot)},
          {"header", all_of(header)},
          {"commands", all_of(slot.commands)},
          {"events", all_of(slot.events)},
          {"settings", all_of(header.settings)},
          {"horizon", all_of(header.horizon)},
          {"holders", all_of(header.holders)},
          {"wakeups", all_of(header.wakeups[0])},
          {"account", all_of(slot.account)},
          {"clock", all_of(slot.account.clock)},
          {"not_before", all_of(slot.account.not_before)},
          {"pid", all_of(slot.pid)},
          {"release_at", all_of(slot.release_at)},
          {"waits", all_of(slot.waits)},
          {"answers", all_of(slot.answers)},
          {"has_backlog", all_of(slot.has_backlog)},
          {"inquiry", all_of(slot.inquiry)},
          {"commands.written", all_of(slot.commands.written)},
          {"commands.read", all_of(slot.commands.read)},
          {"commands.bytes", all_of(slot.commands.bytes).first(in_use)},
          {"events.written", all_of(slot.events.written)},
          {"events.read", all_of(slot.events.read)},
          {"events.bytes", all_of(slot.events.bytes).first(in_use)},
          {"tallies_used", all_of(slot.tallies_used)},
          {"tallies", all_of(slot.tallies).first(in_use)},
          {"journal", all_of(slot.journal)},
          {"journal.call", all_of(slot.journal.call)},
          {"notes.written", all_of(slot.journal.notes.written)},
          {"notes.read", all_of(slot.journal.notes.read)},
          {"notes.entries", all_of(slot.journal.notes.entries)},
          {"attachments", all_of(slot.journal.attachments).first(in_use)}};
}

}  // namespace

void scribble(int rank, std::uint32_t seed) {
  const std::vector<Target> all = targets(map<abi::Header>(0), map<abi::Slot>(abi::slot_offset(rank)));
  const auto [name, bytes] = all[seed % all.size()];
  dprintf(STDOUT_FILENO, "%s\n", name);
  std::mt19937 random(seed);
  switch (seed / all.size() % 4) {
    case 0:
      for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
      break;
    case 1:
      std::ranges::fill(bytes, std::byte{0});
      break;
    case 2:
      for (std::size_t flips = 1 + bytes.size() / 64; flips > 0; --flips)
        bytes[random() % bytes.size()] ^= static_cast<std::byte>(1U << random() % 8);
      break;
    default:
      const std::span<std::byte> rest = bytes.subspan(random() % bytes.size());
      std::ranges::fill(rest.first(1 + random() % rest.size()), static_cast<std::byte>(random()));
  }
}

}  // namespace weir::test
