// What one member does in a collective: steps, and which of them wait for which.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host-lib/problem.hpp"

namespace weir::host {

enum class Space : std::uint8_t { input, output, scratch };

struct Region {
  Space space = Space::scratch;
  Size offset = 0, bytes = 0;

  [[nodiscard]] Region part(Extent extent) const { return {space, offset + extent.offset, extent.bytes}; }
  [[nodiscard]] Size end() const { return offset + bytes; }
  [[nodiscard]] bool overlaps(const Region& other) const {
    return space == other.space && bytes > 0 && other.bytes > 0 && offset < other.end() &&
           other.offset < end();
  }
  bool operator==(const Region&) const = default;
};

// A step on more bytes than this takes long enough to hold others up.
inline constexpr Size long_work = 8 << 10;

using StepIndex = std::uint32_t;

struct Step {
  enum class Kind : std::uint8_t {
    send,     // `from`, to the peer
    receive,  // into `to`
    reduce,   // `to` = `from` op `with`; it may be either of them
    copy,     // `from` to `to`
    offload,  // a collective of the hosts' leaders in the switches, from `from` to `to`
    join,     // only waits
  };

  // A step that depends on the vote waits for it, and does nothing if it went the other way.
  enum class When : std::uint8_t { always, if_carried, if_lost };

  Kind kind = Kind::join;
  int peer = 0;
  std::uint32_t tag = 0;  // counts the messages to or from the peer, or the offloads
  Region from, with, to;
  When when = When::always;
};

struct Schedule {
  // A step waits only for earlier ones.
  std::vector<Step> steps;
  std::vector<Problem> offloads;  // by tag
  Size scratch_bytes = 0;

  // One element of scratch, or none. It starts as this member's vote, 1 or 0, and steps make it the OR of
  // all.
  Region ballot;
  bool votes_yes = false;

  std::vector<std::uint32_t> awaited;  // by step: for how many it waits
  std::vector<StepIndex> first_steps;  // those that wait for none
  std::vector<std::uint32_t> waiter_starts;
  std::vector<StepIndex> waiters;

  [[nodiscard]] std::span<const StepIndex> waiters_of(StepIndex step) const {
    return {waiters.data() + waiter_starts[step], waiters.data() + waiter_starts[step + 1]};
  }
};

}  // namespace weir::host
