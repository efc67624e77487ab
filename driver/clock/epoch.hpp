// Between the rank's clock and the times that the C library's clocks show.
#pragma once

#include <ctime>
#include <optional>

#include "driver/clock/rank_clock.hpp"

namespace weir::driver {

// What the clocks show when a run begins. The monotonic ones start low, so that a double holds them to the
// picosecond.
inline constexpr std::time_t calendar_epoch = 1'735'689'600;  // 2025-01-01 00:00:00 UTC
inline constexpr std::time_t monotonic_epoch = 1'000;

// None for a clock that stays real: those of CPU time, and all of them outside `weir run`.
inline std::optional<std::time_t> epoch_of(clockid_t clock) {
  if (!is_simulated()) return std::nullopt;
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI:
      return calendar_epoch;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM:
      return monotonic_epoch;
    default:
      return std::nullopt;
  }
}

inline bool has_valid_fraction(const timespec& time) {
  return time.tv_nsec >= 0 && time.tv_nsec < std::nano::den;
}

inline timespec to_timespec(Picoseconds time, std::time_t epoch = 0) {
  const std::int64_t nanoseconds = time.count() / 1000;
  return {epoch + nanoseconds / std::nano::den, nanoseconds % std::nano::den};
}

// Cut to the range of a clock.
inline Picoseconds from_timespec(const timespec& time, std::time_t epoch = 0) {
  if (time.tv_sec < epoch) return {};
  if (time.tv_sec - epoch >= abi::end_of_time.count() / std::pico::den) return abi::end_of_time;
  return std::chrono::seconds(time.tv_sec - epoch) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace weir::driver
