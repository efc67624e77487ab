#include "driver/nic/polling_loop.hpp"

#include <sys/single_threaded.h>

#include "driver/clock/rank_clock.hpp"
#include "driver/clock/real.hpp"

namespace weir::driver {
namespace {

using namespace std::chrono_literals;

// A quantum is this part of the streak so far.
constexpr int quantum_divisor = 16;

// A sleep stands for at least so many polls, and for more if one would be longer than this. Without the
// second limit a loop of fixed length would grow exponentially beside a rank that stays busy.
constexpr std::int64_t polls_in_a_sleep = 32;
constexpr Picoseconds longest_poll = 100us;

constexpr std::uint64_t most_blind_polls = 16384;

// A loop that reads a clock may be waiting for it, and must not overshoot by much.
constexpr Picoseconds timed_quantum = 1ms;
constexpr int timed_quantum_divisor = 256;

// It is taken to be waiting after this many polls, divided by the ranks, if its reads kept coming.
constexpr std::uint64_t polls_until_time_driven = 1 << 22;
constexpr std::uint64_t quanta_until_time_driven = 16;

// Timing a poll costs about as much as making it, so only the last of a quantum's blind polls are timed.
constexpr std::uint64_t most_timed_polls = 2048;
constexpr std::uint64_t polls_averaged = 4096;

Picoseconds poll_cost() { return std::max(keeper_link().settings().poll, Picoseconds(1)); }

}  // namespace

std::optional<Picoseconds> PollingLoop::begin_poll(std::uint64_t events_taken) {
  if (streak().polls == 0) {
    streak().began = now();
    spinning_ = {.clock_reads_seen = clock_reads()};
  }
  if (streak().polls < exact_polls || spinning_.prepaid_polls > 0) return now();
  if (spinning_.blind_polls == 0) return spin(events_taken);
  --spinning_.blind_polls;
  return std::nullopt;
}

void PollingLoop::end_poll(bool is_empty) {
  ++streak().polls;
  streak().work.add_poll();
  streak().is_timed = streak().is_spinning && spinning_.blind_polls <= most_timed_polls;
  if (streak().is_timed) ++spinning_.recent_polls;
  if (skipping_from_) {
    const Picoseconds slept = now() - *std::exchange(skipping_from_, std::nullopt);
    const std::int64_t polls =
        std::max(std::clamp(slept / poll_cost(), 1L, polls_in_a_sleep), slept / longest_poll);
    const Picoseconds skipped = std::max(slept - polls * poll_cost(), Picoseconds{});
    streak().skipped += skipped;
    account().skipped_polling += skipped;
    account().stretched_polling += skipped;
    spinning_.prepaid_polls = polls - 1;
  } else if (spinning_.prepaid_polls > 0) {
    --spinning_.prepaid_polls;
  } else if (is_empty) {
    charge(poll_cost());
  }
  // The loop was waiting for this event, and would have lasted as long.
  if (!is_empty) account().stretched_polling -= std::exchange(streak().skipped, {});
}

std::optional<Picoseconds> PollingLoop::spin(std::uint64_t events_taken) {
  const Picoseconds start = now();
  const abi::Spin quantum = next_quantum(events_taken);
  streak().is_spinning = true;
  keeper_link().send_and_wait(start, quantum, outermost_call());

  const Picoseconds skip_until = keeper_link().slot().skip_until;
  if (skip_until == Picoseconds{}) {
    spinning_.blind_polls = std::min(streak().polls / quantum_divisor, most_blind_polls);
    // The verdict may have moved the clock by up to a cycle, which pays for part of this poll.
    advance_to(start + poll_cost());
    spinning_.prepaid_polls = 1;
    return std::nullopt;
  }
  skipping_from_ = start;
  return std::max(skip_until, now());
}

abi::Spin PollingLoop::next_quantum(std::uint64_t events_taken) {
  const std::uint64_t polls = streak().polls - std::exchange(spinning_.polls_reported, streak().polls);
  const bool has_read = std::exchange(spinning_.clock_reads_seen, clock_reads()) != clock_reads();
  if (has_read) ++spinning_.quanta_with_reads;
  const bool keeps_reading = spinning_.quanta_with_reads >= quanta_until_time_driven;

  const Picoseconds spun = now() - streak().began;
  Picoseconds quantum = spun / quantum_divisor;
  if (has_read || keeps_reading)
    quantum = std::min(quantum, std::max(timed_quantum, spun / timed_quantum_divisor));
  quantum = std::max(quantum, polls_in_a_sleep * poll_cost());

  using Loop = abi::Spin::Loop;
  Loop loop = computes() || has_busy_helpers() || has_read ? Loop::alive : Loop::idle;
  if (has_read && keeps_reading &&
      streak().polls * keeper_link().settings().ranks >= polls_until_time_driven) {
    loop = Loop::time_driven;
  }
  return {std::min(now() + quantum, abi::end_of_time), events_taken, polls, loop};
}

// What is measured here decides only whether a run is stuck, and never moves a clock.
bool PollingLoop::computes() {
  spinning_.recent_outside_time += std::exchange(streak().outside_time, {});
  if (spinning_.recent_polls > polls_averaged) {
    spinning_.recent_polls /= 2;
    spinning_.recent_outside_time /= 2;
  }
  return spinning_.recent_outside_time >
         static_cast<std::int64_t>(spinning_.recent_polls) * WorkBetweenPolls::least;
}

// Another thread that runs or sleeps may yet end the loop. One that is short of a core shows no CPU time for
// a while, but far fewer polls than make a run stuck fit in that while.
bool PollingLoop::has_busy_helpers() {
  if (__libc_single_threaded != 0) return false;
  const auto of_process = real_time(CLOCK_PROCESS_CPUTIME_ID);
  const auto of_helpers = of_process - real_time(CLOCK_THREAD_CPUTIME_ID);
  return of_helpers - std::exchange(spinning_.helper_time, of_helpers) > 100us || is_any_helper_paused();
}

}  // namespace weir::driver
