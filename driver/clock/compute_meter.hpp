// Measures a thread's bursts: the CPU time between one call into Weir and the next.
//
// An interrupt or a cold cache makes an empty burst look a few microseconds long, and in a collective one
// rank's delay is everyone's. But such noise strikes at random, whereas a program's work comes back between
// the same two calls. So a burst counts if it reaches the floor and is either one of a series or too long to
// be noise.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <utility>

#include "driver/abi/units.hpp"

namespace weir::driver {

// Tells work from noise. It reads no clock.
class BurstFilter {
 public:
  // A burst of this many floors needs no series.
  static constexpr int floors_beyond_doubt = 50;

  // `place` stands for the calls before and after the burst.
  bool counts(std::uint64_t place, Picoseconds burst, Picoseconds floor) {
    std::uint16_t& history = histories_[place * 0x9e3779b97f4a7c15 >> 57];
    const bool is_in_series = std::popcount(history) >= 2;
    history = history << 1 | (burst >= floor ? 1 : 0);
    return burst >= floor && (is_in_series || burst / floors_beyond_doubt >= floor);
  }

 private:
  std::array<std::uint16_t, 128> histories_{};  // by place: which of the last 16 bursts reached the floor
};

// Tells a loop that works between its empty polls, in steps under the floor, from one that only polls.
class WorkBetweenPolls {
 public:
  // More CPU time than this for each poll, on average, is work and not just the loop.
  static constexpr Picoseconds least = std::chrono::nanoseconds(250);
  static constexpr int polls_judged = 128;

  // A spike weighs only a floor, and a burst that started cold cannot be the first sign of work.
  void add_burst(Picoseconds burst, Picoseconds floor, bool is_cold) {
    if (polls_ > 0 && (is_found_ || !is_cold)) time_ += std::min(burst, floor);
  }

  void add_poll() {
    if (polls_++ < polls_judged) return;
    is_found_ = std::exchange(time_, {}) > polls_judged * least;
    polls_ = 1;
  }

  [[nodiscard]] bool is_found() const { return is_found_; }

 private:
  Picoseconds time_{};
  int polls_ = 0;
  bool is_found_ = false;
};

class ComputeMeter {
 public:
  static constexpr const char* clock_read = "a read of the clock";

  struct Burst {
    Picoseconds counted{}, too_short{};
  };

  // `yields` changes whenever the thread may have slept.
  void start(const char* after_call, std::uint32_t yields);
  Burst stop(const char* before_call, Picoseconds floor);

  // At a read of a clock. Work between reads adds up until it reaches the floor, so a loop on the clock runs
  // at about its real speed.
  Burst lap(Picoseconds floor);

  [[nodiscard]] bool is_running() const { return call_ != nullptr; }

 private:
  using Nanoseconds = std::chrono::nanoseconds;

  Nanoseconds checkpoint(Nanoseconds wall);
  Burst judge(const char* before_call, Nanoseconds length, Nanoseconds wall, Picoseconds floor);

  const char* call_ = nullptr;
  Nanoseconds started_{};
  Nanoseconds between_reads_{};

  // The CPU clock takes a system call, so it is read only now and then, together with the wall clock.
  Nanoseconds checkpoint_wall_{}, checkpoint_cpu_{};
  std::uint32_t yields_ = 0;

  BurstFilter filter_;
};

}  // namespace weir::driver
