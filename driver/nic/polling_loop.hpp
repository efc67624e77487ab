// What empty polls cost. The first of a streak cost host.poll each and are exact. After those the rank spins:
// it asks the keeper about one quantum at a time. If something else is going on, it sleeps through the
// quantum or until its next event. If not, sleeping would only stretch a loop that ends by itself, so it
// polls blindly at face value.
#pragma once

#include <optional>
#include <utility>

#include "driver/abi/notices.hpp"

namespace weir::driver {

class PollingLoop {
 public:
  static constexpr std::uint64_t exact_polls = 256;

  // How far ahead this poll looks for an event. None if it does not look. It may sleep.
  std::optional<Picoseconds> begin_poll(std::uint64_t events_taken);

  // The poll that began has moved the clock to an event or to the end of its look.
  void end_poll(bool is_empty);

 private:
  // Starts afresh with each streak.
  struct Spinning {
    std::uint64_t blind_polls = 0;    // still to make
    std::uint64_t prepaid_polls = 0;  // still to make, of those that the last sleep stood for
    std::uint64_t polls_reported = 0;
    std::uint64_t clock_reads_seen = 0;
    std::uint64_t quanta_with_reads = 0;
    Picoseconds recent_outside_time{};
    std::uint64_t recent_polls = 0;  // of those that were timed
    std::chrono::nanoseconds helper_time{};
  };

  std::optional<Picoseconds> spin(std::uint64_t events_taken);
  abi::Spin next_quantum(std::uint64_t events_taken);
  bool computes();
  bool has_busy_helpers();

  Spinning spinning_;
  std::optional<Picoseconds> skipping_from_;
};

}  // namespace weir::driver
