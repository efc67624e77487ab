// The operating system's detours. Time is cut into periods, and each has one detour at a random place. That
// depends only on the seed, the rank and the period's number, so every mode meets the same detours.
#pragma once

#include <algorithm>

#include "driver/abi/mix.hpp"
#include "driver/abi/notices.hpp"

namespace weir::driver {

struct Noise {
  Picoseconds period, length;  // the length is the shorter
  std::uint64_t seed;          // of this rank

  // When work that begins at `start` is done.
  [[nodiscard]] Picoseconds finish(Picoseconds start, Picoseconds work) const {
    if (work <= Picoseconds{}) return start;
    const Picoseconds into = start % period;
    const Picoseconds lost = std::clamp(into - offset(start / period), Picoseconds{}, length);

    // Counted in the time that detours leave, from the beginning of the first period.
    const Picoseconds left_by_each = period - length;
    const Picoseconds goal = into - lost + work;
    const std::int64_t whole = (goal - Picoseconds(1)) / left_by_each;
    if (whole >= abi::end_of_time / period) return abi::end_of_time;
    const std::int64_t last = start / period + whole;
    const Picoseconds rest = goal - whole * left_by_each;
    return last * period + rest + (rest > offset(last) ? length : Picoseconds{});
  }

  // Of the detour in its period.
  [[nodiscard]] Picoseconds offset(std::int64_t number) const {
    return Picoseconds(abi::mix(seed, number) % ((period - length).count() + 1));
  }
};

}  // namespace weir::driver
