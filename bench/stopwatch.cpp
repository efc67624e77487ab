#include "bench/stopwatch.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <stdexcept>

#include "bench/call.hpp"
#include "driver/abi/descriptors.hpp"
#include "driver/clock/rank.h"

namespace weir::bench {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

// Long enough to need a stream window in every switch configuration, so it pays all of a group's set-up.
constexpr std::uint64_t warm_up_size = 16 << 10;
static_assert(std::ranges::all_of(hw::configurations, [](const hw::Configuration& switches) {
  return abi::needs_window(switches, warm_up_size / 2);
}));

nanoseconds now() { return std::chrono::steady_clock::now().time_since_epoch(); }

void sleep(nanoseconds time, int flags) {
  const timespec until{time / 1s, (time % 1s).count()};
  clock_nanosleep(CLOCK_MONOTONIC, flags, &until, nullptr);
}

std::int64_t picoseconds(double seconds) { return std::llround(seconds * 1e12); }

// Gives every member the largest of each value, up and down a binary tree.
template <std::size_t Count>
std::array<std::int64_t, Count> largest(std::array<std::int64_t, Count> values, MPI_Comm communicator) {
  int self = 0, members = 0;
  MPI_Comm_rank(communicator, &self);
  MPI_Comm_size(communicator, &members);
  const int first_child = 2 * self + 1, end = std::min(first_child + 2, members), parent = (self - 1) / 2;
  for (int child = first_child; child < end; ++child) {
    std::array<std::int64_t, Count> below{};
    MPI_Recv(below.data(), Count, MPI_INT64_T, child, 0, communicator, MPI_STATUS_IGNORE);
    std::ranges::transform(values, below, values.begin(), std::ranges::max);
  }
  if (self != 0) {
    MPI_Send(values.data(), Count, MPI_INT64_T, parent, 0, communicator);
    MPI_Recv(values.data(), Count, MPI_INT64_T, parent, 0, communicator, MPI_STATUS_IGNORE);
  }
  for (int child = first_child; child < end; ++child) {
    MPI_Send(values.data(), Count, MPI_INT64_T, child, 0, communicator);
  }
  return values;
}

void add_once(std::string& list, const std::string& item, const char* separator) {
  if (list.find(item) == std::string::npos) list += (list.empty() ? "" : separator) + item;
}

}  // namespace

Timing Stopwatch::measure(const Trial& trial, unsigned iterations) {
  if (plan_.warm_ups < 0) undisturbed({std::min(trial.size, warm_up_size), trial.takes_part});
  for (int i = 0; i < plan_.warm_ups; ++i) undisturbed(trial);
  Timing mean;
  for (unsigned i = 0; i < iterations; ++i) {
    const Timing timing = undisturbed(trial);
    mean.seconds += timing.seconds / iterations;
    mean.start_call_seconds += timing.start_call_seconds / iterations;
    add_once(mean.path, timing.path, "+");
    add_once(mean.reason, timing.reason, "; ");
  }
  return mean;
}

// Sleeping costs the simulator nothing, so the quiet period is generous. Only a very slow platform overruns
// it.
Timing Stopwatch::undisturbed(const Trial& trial) {
  nanoseconds quiet = 10ms + 10ns * trial.size;
  for (int attempt = 0; attempt < 4; ++attempt, quiet *= 30) {
    const nanoseconds start = nanoseconds(largest<1>({now().count()}, MPI_COMM_WORLD)[0]) + quiet;
    bool fitted = true;
    Timing timing;
    if (trial.takes_part) {
      timing = once(trial, start, start + quiet, fitted);
    } else {
      sleep(start + quiet, TIMER_ABSTIME);
    }
    if (largest<1>({fitted ? 0 : 1}, MPI_COMM_WORLD)[0] == 0) return timing;
  }
  throw std::runtime_error("the collective does not finish while the ranks that are done with it sleep");
}

Timing Stopwatch::once(const Trial& trial, nanoseconds start, nanoseconds end, bool& fitted) {
  int member = 0, members = 0;
  MPI_Comm_rank(communicator_, &member);
  MPI_Comm_size(communicator_, &members);
  const Layout layout(plan_, trial.size, members);
  Buffers buffers(plan_, layout, member, ++round_);
  const Call call(plan_, layout, communicator_, buffers);

  fitted = now() <= start;
  sleep(start, TIMER_ABSTIME);
  const double began = MPI_Wtime();
  double started = began;
  if (plan_.overlap) {
    MPI_Request request = MPI_REQUEST_NULL;
    call.make(&request);
    started = MPI_Wtime();
    if (trial.sleep > 0ns) sleep(trial.sleep, 0);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else {
    call.make();
  }
  const double finished = MPI_Wtime();
  fitted = fitted && now() <= end;
  sleep(end, TIMER_ABSTIME);

  buffers.check();
  const auto digest = static_cast<std::int64_t>(buffers.digest());
  const auto [time, start_call, most_digest, not_least_digest] = largest<4>(
      {picoseconds(finished - began), picoseconds(started - began), digest, ~digest}, communicator_);
  if (most_digest != ~not_least_digest) throw std::runtime_error("wrong result: the members' results differ");

  const double seconds = static_cast<double>(time) * 1e-12;
  if (plan_.kind == Kind::pingpong) return {seconds / 2};
  Timing timing{seconds, static_cast<double>(start_call) * 1e-12};
  const char *path = "", *algorithm = "", *reason = "";
  weir_rank_last_collective(&path, &algorithm, &reason);
  timing.path = path;
  timing.reason = reason;
  return timing;
}

}  // namespace weir::bench
