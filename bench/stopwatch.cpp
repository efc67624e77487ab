#include "bench/stopwatch.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <stdexcept>

#include "bench/agreement.hpp"
#include "bench/call.hpp"
#include "driver/abi/descriptors.hpp"
#include "driver/abi/random.hpp"
#include "driver/clock/epoch.hpp"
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

Picoseconds now() { return Picoseconds(weir_rank_now()); }

// A measurement pays for its read of the clock, as any benchmark's does.
Picoseconds read_clock() {
  MPI_Wtime();
  return now();
}

void sleep_until(Picoseconds time) {
  const timespec until = driver::to_timespec(time, driver::monotonic_epoch);
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr);
}

void sleep_for(nanoseconds time) {
  const timespec span = driver::to_timespec(time);
  nanosleep(&span, nullptr);
}

// Sleeps count in whole nanoseconds.
Picoseconds scaled(Picoseconds time, double factor) { return std::chrono::round<nanoseconds>(time * factor); }

// "switch+host", if the calls of a trial differ.
void add_once(std::string& list, const std::string& item, const std::string& separator) {
  if (item.empty() || (separator + list + separator).find(separator + item + separator) != std::string::npos)
    return;
  list += (list.empty() ? "" : separator) + item;
}

// The places of what the ranks take the largest of, in picoseconds. Three follow for each timed call.
enum Finding : std::uint8_t { latest_clock, overrun, longest, with_set_up, first_call };
enum CallFinding : std::uint8_t { finish, arrival, start_call, each_call };

}  // namespace

struct Stopwatch::Log {
  Findings findings{std::vector<std::int64_t>(first_call)};
  Timing timing;

  void raise(Finding finding, Picoseconds time) {
    findings.largest[finding] = std::max(findings.largest[finding], time.count());
  }

  void wait_for(Picoseconds time) {
    raise(overrun, now() - time);
    sleep_until(time);
  }

  void pool(MPI_Comm communicator) {
    raise(latest_clock, now());
    findings = agree(std::move(findings), communicator);
  }

  // Leaves the findings that are not about one call.
  void take_samples(double seconds_a_picosecond) {
    const auto add = [&](Samples& samples, std::int64_t time) {
      samples.values.push_back(static_cast<double>(time) * seconds_a_picosecond);
    };
    for (auto call = findings.largest.begin() + first_call; call != findings.largest.end();
         call += each_call) {
      add(timing.whole, call[finish]);
      add(timing.after_last, call[finish] - call[arrival]);
      add(timing.start_call, call[start_call]);
    }
    findings.largest.resize(first_call);
  }
};

Stopwatch::Stopwatch(const Plan& plan, MPI_Comm communicator)
    : plan_(plan),
      communicator_(communicator),
      agreed_(agree({{now().count()}}, MPI_COMM_WORLD).largest[0]) {}

Timing Stopwatch::measure(const Trial& trial, unsigned iterations) {
  constexpr int most_attempts = 12;
  if (plan_.communicators > 1) largest_call_ = largest_offload_ = 0;  // another may have taken over the group
  for (int i = 0; i < most_attempts; ++i) {
    if (const std::optional<Timing> timing = attempt(trial, iterations)) return *timing;
  }
  throw std::runtime_error("the collective does not finish while the ranks that are done with it sleep");
}

// On an idle network sleeping costs the simulator nothing, so the period is generous.
Picoseconds Stopwatch::quiet_period(std::uint64_t size) const {
  const auto bytes = static_cast<std::int64_t>(size);
  return scaled(plan_.crowded ? 25us + Picoseconds(200) * bytes : 10ms + 10ns * bytes, stretch_);
}

// A rank's lateness depends on nothing but the seed, the size and the call's number: all modes see the same.
std::vector<Stopwatch::Slot> Stopwatch::timetable(const Trial& trial, unsigned iterations,
                                                  Picoseconds& end) const {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  Random common(Random(plan_.seed).bits() + trial.size), own(common.bits() + rank);
  own = own.split();
  const nanoseconds skew(plan_.skew_nanoseconds);

  std::vector<Slot> slots;
  end = scaled(agreed_, 1) + quiet_period(0);
  const auto add = [&](const Trial& call, bool is_timed) {
    slots.push_back({call, is_timed, end, is_timed ? scaled(skew, own.fraction()) : 0ns});
    // Uneven periods keep the calls out of step with anything else that is periodic.
    end += scaled(quiet_period(call.size), 1 + common.fraction() / 8) + call.sleep + (is_timed ? skew : 0ns);
  };
  if (plan_.warm_ups < 0 && largest_call_ < warm_up_size) {
    add({std::min(trial.size, warm_up_size), trial.takes_part}, false);
  }
  for (int i = 0; i < plan_.warm_ups; ++i) add(trial, false);
  for (unsigned i = 0; i < iterations; ++i) add(trial, true);
  return slots;
}

std::optional<Timing> Stopwatch::attempt(const Trial& trial, unsigned iterations) {
  Picoseconds end{};
  const std::vector<Slot> slots = timetable(trial, iterations, end);
  Log log;
  log.raise(longest, now() - agreed_);
  for (const Slot& slot : slots) {
    if (trial.takes_part) take(slot, log);
  }
  log.raise(overrun, trial.takes_part ? 0ns : now() - slots.front().start);
  log.wait_for(end);

  if (trial.takes_part) log.pool(communicator_);
  if (log.findings.parity != 0) throw std::runtime_error("wrong result: the members' results do not agree");
  log.take_samples(plan_.kind == Kind::pingpong ? 0.5e-12 : 1e-12);
  if (communicator_ != MPI_COMM_WORLD) log.pool(MPI_COMM_WORLD);

  const std::vector<std::int64_t>& found = log.findings.largest;
  agreed_ = Picoseconds(found[latest_clock]);
  largest_call_ = std::max(largest_call_, trial.size);
  if (found[overrun] == 0) return found[with_set_up] == 0 ? std::optional(log.timing) : std::nullopt;
  const auto period = static_cast<double>(quiet_period(trial.size).count());
  stretch_ *= 2 * std::max(1.0, static_cast<double>(found[longest]) / period);
  return std::nullopt;
}

void Stopwatch::take(const Slot& slot, Log& log) {
  int member = 0, members = 0;
  MPI_Comm_rank(communicator_, &member);
  MPI_Comm_size(communicator_, &members);
  const Layout layout(plan_, slot.trial.size, members);
  Buffers buffers(plan_, layout, member, ++round_);
  const Call call(plan_, layout, communicator_, buffers);

  log.raise(overrun, now() - slot.start);
  sleep_until(slot.start + slot.late);
  const Picoseconds began = now();
  Picoseconds started = began;
  if (plan_.overlap) {
    MPI_Request request = MPI_REQUEST_NULL;
    call.make(&request);
    started = read_clock();
    if (slot.trial.sleep > 0ns) sleep_for(slot.trial.sleep);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else {
    call.make();
  }
  const Picoseconds finished = read_clock();
  log.raise(longest, finished - began);

  buffers.check();
  log.findings.parity ^= buffers.witness();
  const char *path = "", *algorithm = "", *reason = "";
  if (plan_.kind != Kind::pingpong) weir_rank_last_collective(&path, &algorithm, &reason);
  if (std::string_view(path) == "switch") {
    // The short warm-up may have gone another way than the call.
    const bool is_first = largest_offload_ < std::min(slot.trial.size, warm_up_size);
    if (is_first && slot.is_timed && plan_.warm_ups < 0) log.raise(with_set_up, finished - began);
    largest_offload_ = std::max(largest_offload_, slot.trial.size);
  }

  if (!slot.is_timed) return;
  for (const Picoseconds time : {finished - slot.start, slot.late, started - began}) {
    log.findings.largest.push_back(time.count());
  }
  add_once(log.timing.path, path, "+");
  add_once(log.timing.algorithm, algorithm, "+");
  add_once(log.timing.reason, reason, "; ");
}

}  // namespace weir::bench
