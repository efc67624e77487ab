#include "driver/clock/rank_clock.hpp"

#include <pthread.h>
#include <sys/single_threaded.h>

#include <cstdlib>
#include <mutex>

#include "driver/clock/call_log.hpp"
#include "driver/clock/noise.hpp"

namespace weir::driver {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;

// Before the start and inside a library call the clock stands still, so a loop on it would never end. After
// this many reads the thread is shown a time that runs ahead, until the call returns.
constexpr std::uint64_t most_frozen_reads = 100;

// Shorter sleeps add up to this before the rank waits for the others, which costs a context switch.
constexpr Picoseconds longest_lead = std::chrono::microseconds(100);

struct Thread {
  Picoseconds time{};
  unsigned depth = 0;  // of brackets; it also keeps signal handlers out of a clock that is being moved
  const char* call = nullptr;
  std::uint64_t reads_in_call = 0;
  Picoseconds shown_ahead{};
  ComputeMeter meter;
  std::uint32_t yields_at_last_burst = 0;
  Picoseconds unlogged{};  // its compute since it last led
  Picoseconds work{};      // charged in the present call
};

struct Process {
  enum class Mode : std::uint8_t { unknown, real, simulated } mode = Mode::unknown;
  bool has_tried_to_attach = false;
  KeeperLink link;
  abi::Account private_account{};
  abi::Account* account = &private_account;
  std::atomic<Thread*> leader = nullptr;  // null before the start
  std::mutex handover;                    // between leaders
  std::atomic<unsigned> threads_in_calls = 0;
  Picoseconds published{};  // as the rank's clock
  Picoseconds slept_ahead{};
  Streak streak;
  std::atomic<std::uint64_t> clock_reads = 0;
  std::atomic<unsigned> paused_helpers = 0;
};

constinit Process process;
constinit thread_local Thread thread;

bool is_leading() { return process.leader.load(relaxed) == &thread; }

// Outside a library call, another thread may take the lead at any moment.
void interrupt_streak() {
  const std::scoped_lock lock(process.handover);
  if (!is_leading()) return;
  const WorkBetweenPolls work = process.streak.work;
  end_streak();
  process.streak.work = work;
}

// What the rank does after a sleep, say to a file, must come after what the others did before that time.
void keep_step(Picoseconds slept) {
  process.slept_ahead += slept;
  if (process.slept_ahead < longest_lead || !process.link.is_attached() || process.threads_in_calls > 0)
    return;
  process.slept_ahead = {};
  if (process.link.horizon() <= now()) process.link.send_and_wait(now(), abi::Sleep{}, "a sleep");
}

void weigh_between_polls(ComputeMeter::Burst& burst) {
  WorkBetweenPolls& work = process.streak.work;
  const std::uint32_t yields = process.link.yields();
  const bool is_cold = std::exchange(thread.yields_at_last_burst, yields) != yields;
  work.add_burst(burst.counted + burst.too_short, process.link.settings().compute_floor, is_cold);
  if (work.is_found()) burst.counted += std::exchange(burst.too_short, {});
}

// When work that begins at `start` is done.
Picoseconds after_work(Picoseconds start, Picoseconds work) {
  const abi::Settings& settings = process.link.settings();
  if (settings.noise_period == Picoseconds{}) return start + work;
  const Noise noise{settings.noise_period, settings.noise_length,
                    abi::mix(abi::mix(0, settings.seed), process.link.rank())};
  const Picoseconds end = noise.finish(start, work);
  if (is_leading()) account().noise += std::max(end - start - work, Picoseconds{});
  return end;
}

// The log follows whichever thread leads. What another computes goes with the call that gives it the lead.
Picoseconds logged(const char* call, Picoseconds burst, bool takes_lead) {
  const bool replays = process.link.settings().replays;
  if (!takes_lead && !is_leading()) {
    thread.unlogged += burst;
    return replays ? Picoseconds{} : burst;
  }
  const Picoseconds recorded = log_burst(call, burst + std::exchange(thread.unlogged, {}));
  return replays ? recorded : burst;
}

void book(ComputeMeter::Burst burst, const char* call, bool takes_lead = false) {
  const abi::Settings& settings = process.link.settings();
  const bool leads = is_leading();
  if (leads && process.streak.is_timed) process.streak.outside_time += burst.counted + burst.too_short;
  if (!settings.measures_compute) return;
  if (leads) {
    weigh_between_polls(burst);
    account().too_short_compute += burst.too_short;
  }
  burst.counted = logged(call, burst.counted, takes_lead);
  if (burst.counted == Picoseconds{}) return;

  const Picoseconds before = now();
  const Picoseconds work = bounded_span(static_cast<double>(burst.counted.count()) * settings.compute_scale);
  interrupt_streak();
  advance_to(after_work(thread.time, work));
  if (leads) account().compute += std::min(now() - before, work);
}

void end_burst(const char* call, bool takes_lead = false) {
  const abi::Settings& settings = process.link.settings();
  if (thread.meter.is_running()) {
    book(thread.meter.stop(call, settings.compute_floor), call, takes_lead);
  } else if (takes_lead && settings.measures_compute) {
    book({}, call, takes_lead);
  }
}

void begin_burst(const char* call) {
  const bool is_wanted =
      process.link.settings().measures_compute || (is_leading() && process.streak.is_timed);
  if (is_wanted && process.leader.load(relaxed) != nullptr) thread.meter.start(call, process.link.yields());
}

// What a program computes after its last call is part of its time. The unloading of libraries is not.
void book_last_burst() {
  if (process.link.is_attached() && thread.depth == 0) const LibraryCall last("exit");
}

void attach() {
  process.has_tried_to_attach = true;
  if (!process.link.attach()) return;
  abi::Account& shared = process.link.slot().account;
  shared.compute += account().compute;
  shared.too_short_compute += account().too_short_compute;
  shared.noise += account().noise;
  if (process.link.settings().replays) shared.replay = account().replay;
  process.account = &shared;
  process.published = shared.clock;
  std::atexit(book_last_burst);
}

// A forked child goes on from its parent's time, and leaves the slot alone.
void become_child() {
  thread.time = now();
  thread.meter = {};
  log_fork();
  process.account = &process.private_account;
  process.link.detach();
  process.streak = {};
  process.paused_helpers = 0;
  new (&process.handover) std::mutex;
  process.leader = &thread;
  begin_burst("fork");
}

}  // namespace

bool is_simulated() {
  if (process.mode == Process::Mode::unknown) {
    process.mode = Process::Mode::real;  // find() may come back here
    if (process.link.find()) process.mode = Process::Mode::simulated;
  }
  return process.mode == Process::Mode::simulated;
}

KeeperLink& keeper_link() { return process.link; }
abi::Account& account() { return *process.account; }

void start_clock() {
  if (process.leader != nullptr) return;
  thread.time = {};
  process.leader = &thread;
  pthread_atfork(nullptr, nullptr, become_child);
  begin_burst("start");
}

Picoseconds now() {
  return std::max({thread.time, account().clock.load(relaxed), account().not_before.load(relaxed)});
}

Picoseconds bounded_span(double picoseconds) {
  if (picoseconds >= static_cast<double>(abi::end_of_time.count())) return abi::end_of_time;
  return Picoseconds(static_cast<std::int64_t>(__builtin_llround(picoseconds)));
}

void enter_library(const char* call) {
  if (thread.depth++ > 0) return;
  thread.call = call;
  thread.reads_in_call = 0;
  thread.shown_ahead = {};
  end_burst(call, true);
  ++process.threads_in_calls;
  if (!is_leading()) {
    start_clock();
    const std::scoped_lock lock(process.handover);
    process.leader = &thread;
  }
  if (!process.has_tried_to_attach) attach();
  advance_to(now());
  thread.work = {};
  log_call_begin(call);
}

void leave_library() {
  if (thread.depth == 1) {
    thread.time = now();
    log_call_end(thread.work);
    --process.threads_in_calls;
    begin_burst(thread.call);
  }
  if (thread.depth > 0) --thread.depth;
}

const char* outermost_call() { return thread.call; }

bool is_nested_call() { return thread.depth > 1; }

void advance_to(Picoseconds time) {
  thread.time = std::min(std::max(time, now()), abi::end_of_time);
  if (!is_leading()) return;
  KeeperLink& link = process.link;
  if (!link.is_attached()) return account().clock.store(thread.time, std::memory_order_release);

  // Among threads, two may publish at once while the lead changes hands.
  if (__libc_single_threaded != 0 &&
      account().clock.load(relaxed) != std::exchange(process.published, std::min(thread.time, link.stop())))
    link.report_scribble();
  account().clock.store(std::min(thread.time, link.stop()), std::memory_order_release);
  if (thread.time >= link.stop()) {
    const bool is_in_call = process.threads_in_calls > 0;
    link.stop_for_good(is_in_call ? thread.call : "computing or sleeping", is_in_call);
  }
  link.clock_moved(thread.time);
}

void charge(Picoseconds span) {
  const Picoseconds start = now();
  advance_to(after_work(start, span));
  thread.work += thread.time - start;
}

void charge_bytes(std::size_t bytes, double bandwidth) {
  charge(bounded_span(static_cast<double>(bytes) * std::pico::den / bandwidth));
}

Picoseconds read_clock() {
  const abi::Settings& settings = process.link.settings();
  if (thread.depth > 0 || process.leader.load(relaxed) == nullptr) {
    if (++thread.reads_in_call <= most_frozen_reads) return now();
    thread.shown_ahead += std::max<Picoseconds>(settings.clock_read, thread.shown_ahead / 64);
    thread.shown_ahead = std::min(thread.shown_ahead, abi::end_of_time);
    return now() + thread.shown_ahead;
  }
  ++thread.depth;
  if (thread.meter.is_running() && settings.measures_compute) {
    book(thread.meter.lap(settings.compute_floor), ComputeMeter::clock_read);
  }
  process.clock_reads.store(clock_reads() + 1, relaxed);
  charge(settings.clock_read);
  --thread.depth;
  return thread.time;
}

bool must_really_sleep() { return process.leader != nullptr && !is_leading(); }

Pause::Pause() : is_outermost_(thread.depth++ == 0), is_helper_(must_really_sleep()) {
  if (is_outermost_) end_burst("pause");
  if (is_helper_) ++process.paused_helpers;
}

Pause::~Pause() {
  if (is_helper_) --process.paused_helpers;
  if (is_outermost_) begin_burst("pause");
  --thread.depth;
}

void Pause::lasted_until(Picoseconds time) const {
  if (!is_outermost_ || time <= now()) return;
  const std::scoped_lock lock(process.handover);
  const Picoseconds start = now();
  if (is_leading()) end_streak();
  advance_to(time);
  if (is_leading()) keep_step(now() - start);
}

Streak& streak() { return process.streak; }

void end_streak() {
  if (process.streak.is_spinning) process.link.send(now(), abi::Resume{});
  process.streak = {};
}

std::uint64_t clock_reads() { return process.clock_reads.load(relaxed); }
bool is_any_helper_paused() { return process.paused_helpers.load(relaxed) > 0; }

}  // namespace weir::driver
