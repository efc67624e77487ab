// What a rank tells the time keeper. Notices travel in the command ring, so they keep their place among
// commands.
#pragma once

#include "driver/abi/descriptors.hpp"

namespace weir::abi {

inline constexpr Picoseconds never = Picoseconds::max();

// Clocks stop here, after 53 days, so that the sum of two times cannot overflow.
inline constexpr Picoseconds end_of_time{(1LL << 62) - 1};

// The rank sleeps until it has another event, or until none can be stamped up to `deadline`.
struct Wait {
  Picoseconds deadline;
  std::uint64_t events_taken;
};

// The rank's clock has jumped ahead. It sleeps until the horizon has passed the stamp, whatever events come.
struct Sleep {};

// The rank is in a long loop of empty polls, and sleeps until the keeper has put its verdict in
// Slot::skip_until. It counts as spinning until it sends Resume.
struct Spin {
  Picoseconds until;  // how far it may be moved on
  std::uint64_t events_taken;
  std::uint64_t polls;  // since its last Spin
  enum class Loop : std::uint8_t {
    idle,        // it does nothing else
    alive,       // it also computes or reads a clock
    time_driven  // it seems to wait for the clock: move it on even if nothing else happens
  } loop;
};

struct Resume {};

// Stands for a command with more inline bytes than max_inline_bytes.
struct Oversized {
  std::uint64_t inline_bytes;
};

template <class Variant, class... More>
struct Extended;

template <class... Alternatives, class... More>
struct Extended<std::variant<Alternatives...>, More...> {
  using Type = std::variant<Alternatives..., More...>;
};

// A record of the command ring.
using Request = Extended<Command, Wait, Spin, Resume, Oversized, Sleep>::Type;

}  // namespace weir::abi
