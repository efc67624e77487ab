#include "driver/clock/compute_meter.hpp"

#include <algorithm>
#include <utility>

#include "driver/clock/real.hpp"

namespace weir::driver {
namespace {

using namespace std::chrono_literals;

// All time off the core since the checkpoint is taken from the burst, so a burst must start near one.
constexpr auto stale_after = 50us;

}  // namespace

void ComputeMeter::start(const char* after_call, std::uint32_t yields) {
  call_ = after_call;
  started_ = real_time(CLOCK_MONOTONIC);
  if (std::exchange(yields_, yields) != yields || started_ - checkpoint_wall_ > stale_after) {
    checkpoint(started_);
    started_ = checkpoint_wall_;
  }
}

ComputeMeter::Burst ComputeMeter::stop(const char* before_call, Picoseconds floor) {
  const Nanoseconds wall = real_time(CLOCK_MONOTONIC);
  Burst burst = judge(before_call, wall - started_, wall, floor);
  burst.too_short += std::exchange(between_reads_, {});
  call_ = nullptr;
  return burst;
}

ComputeMeter::Burst ComputeMeter::lap(Picoseconds floor) {
  const Nanoseconds wall = real_time(CLOCK_MONOTONIC);
  const Nanoseconds length = wall - started_ + std::exchange(between_reads_, {});
  Burst burst;
  if (call_ == clock_read && length < floor) {
    between_reads_ = length;
  } else {
    burst = judge(clock_read, length, wall, floor);
  }
  call_ = clock_read;
  started_ = std::max(wall, checkpoint_wall_);
  return burst;
}

// Returns the time that the thread spent off its core between the last checkpoint and `wall`.
ComputeMeter::Nanoseconds ComputeMeter::checkpoint(Nanoseconds wall) {
  const Nanoseconds cpu = real_time(CLOCK_THREAD_CPUTIME_ID);
  const Nanoseconds off_core = (wall - checkpoint_wall_) - (cpu - checkpoint_cpu_);
  checkpoint_cpu_ = cpu;
  checkpoint_wall_ = real_time(CLOCK_MONOTONIC);
  return std::max(off_core, 0ns);
}

ComputeMeter::Burst ComputeMeter::judge(const char* before_call, Nanoseconds length, Nanoseconds wall,
                                        Picoseconds floor) {
  if (length >= floor) length = std::max(length - checkpoint(wall), 0ns);
  const auto place =
      reinterpret_cast<std::uintptr_t>(call_) * 31 + reinterpret_cast<std::uintptr_t>(before_call);
  return filter_.counts(place, length, floor) ? Burst{.counted = length} : Burst{.too_short = length};
}

}  // namespace weir::driver
