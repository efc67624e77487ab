// The memory that the simulator shares with the ranks: a header, a slot for each rank, and the recording
// of a replay. It starts as zeros.
#pragma once

#include <fcntl.h>
#include <sys/types.h>

#include <algorithm>
#include <string_view>

#include "driver/abi/journal.hpp"
#include "driver/abi/notices.hpp"
#include "driver/abi/ring.hpp"
#include "hw/formats.hpp"

namespace weir::abi {

// The environment of a rank: the memory's file descriptor, and the rank's number.
inline constexpr const char* channel_variable = "WEIR_CHANNEL_FD";
inline constexpr const char* rank_variable = "WEIR_RANK";

inline constexpr int channel_seals = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;
inline constexpr std::uint64_t channel_magic = 0x6c6e6863'72696577;
inline constexpr std::uint32_t channel_version = 9;

// The slots start at multiples of the largest page size in use. A mapping is aligned only to this machine's.
inline constexpr std::size_t channel_alignment = 64 << 10;

// A text that is cut to fit, and that a reader need not trust to end in a zero.
template <std::size_t Size>
struct Text {
  std::array<char, Size> characters;

  void assign(std::string_view text) { characters[text.copy(characters.data(), Size - 1)] = 0; }
  [[nodiscard]] std::string_view view() const {
    return {characters.data(), strnlen(characters.data(), Size)};
  }
  [[nodiscard]] bool holds(std::string_view text) const { return view() == text.substr(0, Size - 1); }
};

// Written before the ranks start.
struct Settings {
  std::uint64_t magic;
  std::uint32_t version;
  Rank ranks, ranks_per_host;
  pid_t launcher;
  int doorbell;                // an eventfd that wakes the keeper
  hw::Configuration switches;  // without its name
  bool measures_compute;
  Picoseconds overhead, poll, clock_read, compute_floor;
  double copy_bandwidth, reduce_bandwidth, compute_scale;
  Picoseconds noise_period, noise_length;  // a period of zero is no noise
  std::uint64_t seed;
  bool keeps_journal, replays;
};

inline constexpr Rank ranks_a_futex = 32;
constexpr std::uint32_t futex_bit(Rank rank) { return 1U << rank % ranks_a_futex; }

struct Header {
  Settings settings;

  // Every event stamped before this is in its ring, or in a backlog.
  alignas(64) std::atomic<Picoseconds> horizon;

  // The slots whose release_at is set. Whoever brings this to zero rings the doorbell.
  alignas(64) std::atomic<std::int32_t> holders;

  // The futexes on which ranks sleep, each under its own bit.
  alignas(64) std::array<std::atomic<std::uint32_t>, max_ranks / ranks_a_futex> wakeups;

  alignas(64) std::atomic<bool> is_a_journal_full;

  // Where in this memory each rank's recording begins, and the last one ends.
  alignas(64) std::array<std::uint64_t, max_ranks + 1> recordings;
};

struct CollectiveTally {
  Text<40> name;
  Text<16> path;
  Text<64> algorithm;
  Text<176> reason;
  std::uint64_t calls, bytes;
  Picoseconds time;
};

// How a rank's calls have fitted the recording.
struct ReplayReport {
  bool is_realigned;   // it polled more or less often
  bool has_diverged;   // from there on its compute is measured
  Picoseconds misfit;  // between recorded and measured bursts, where it was realigned
  Text<192> divergence;
};

// A rank's clock, and where its time went.
struct Account {
  std::atomic<Picoseconds> clock;       // the rank posts nothing that is stamped earlier
  std::atomic<Picoseconds> not_before;  // from the keeper: the clock must catch up with this
  Picoseconds compute, too_short_compute, skipped_polling;
  Picoseconds stretched_polling;  // the part of skipped_polling in streaks that no event has ended
  Picoseconds noise;
  ReplayReport replay;
};

struct Journal {
  Call call;  // under way, unless its id is 0
  std::atomic<bool> wants_room;
  std::size_t bursts_used;
  std::array<std::byte, 1024> bursts;  // the end of the recording, until it is sent
  std::array<Text<48>, most_call_names> call_names;
  EntryRing notes;
  Ring attachments;
};

enum class Inquiry : std::uint32_t { none, asked, answered };

struct Slot {
  Account account;
  std::atomic<pid_t> pid;  // of the process that has attached

  // The keeper is held back until this rank sleeps or its clock gets here. Zero if it is not.
  std::atomic<Picoseconds> release_at;

  // Each Wait, Sleep and Spin gets one answer.
  std::atomic<std::uint64_t> waits, answers;
  std::atomic<Picoseconds> skip_until;  // the verdict on a Spin; zero if the rank must poll on by itself

  std::atomic<bool> wants_room;   // in the command ring
  std::atomic<bool> has_backlog;  // of events that did not fit their ring

  // What the rank waits for, when the run is stuck.
  std::atomic<Inquiry> inquiry;
  Text<512> description;

  Ring commands, events;

  std::atomic<std::uint32_t> tallies_used;
  std::array<CollectiveTally, 192> tallies;

  Journal journal;
};

static_assert(std::atomic<Picoseconds>::is_always_lock_free);
static_assert(4 * max_inline_bytes <= Ring::capacity);

constexpr std::size_t slot_offset(Rank rank) {
  const auto rounded_up = [](std::size_t size) {
    return (size + channel_alignment - 1) & -channel_alignment;
  };
  return rounded_up(sizeof(Header)) + rank * rounded_up(sizeof(Slot));
}

// Takes a slot off the holders, if it is one. True if it was the last.
inline bool release_holder(Header& header, Slot& slot) {
  return slot.release_at.exchange({}) != Picoseconds{} && header.holders.fetch_sub(1) <= 1;
}

}  // namespace weir::abi
