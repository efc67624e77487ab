#include "cli/launch/absences.hpp"

namespace weir::launch {
namespace {

// While a rank is away, the others may run this many times faster than the wall clock. With no limit, a loop
// of sleeps would soon reach the end of time.
constexpr int fastest_pace = 100;

}  // namespace

Absences::Absences(const sim::Channel& channel, const Processes& processes, sim::Keeper& keeper,
                   Picoseconds pass_over_after, std::optional<Rank> debugged)
    : channel_(channel),
      processes_(processes),
      keeper_(keeper),
      debugged_(debugged),
      patience_(std::chrono::duration_cast<Clock::duration>(pass_over_after)),
      interval_(std::clamp<Clock::duration>(patience_ / 4, 10ms, 250ms)),
      next_round_(Clock::now() + interval_),
      watches_(channel.ranks()) {}

void Absences::check() {
  const Clock::time_point now = Clock::now();
  if (now < next_round_) return;
  ++round_;
  for (const Rank rank : std::vector(keeper_.running())) check(rank, now);
  tree_.reset();
  next_round_ = Clock::now() + interval_;
}

void Absences::check(Rank rank, Clock::time_point now) {
  Watch& watch = watches_[rank];
  const bool was_running = std::exchange(watch.round, round_) == round_ - 1;
  const std::uint64_t pulse = keeper_.pulse(rank);
  if (std::exchange(watch.pulse, pulse) != pulse || !was_running) {
    watch.last_awake = now;
    return;
  }

  const ProcessStatus status = inspect(rank);
  if (status.has_ended) return keeper_.retire(rank);

  // One tick may come from a thread that only wakes now and then.
  const bool has_computed = status.cpu_ticks > std::exchange(watch.cpu_ticks, status.cpu_ticks) + 1;
  if (!status.is_asleep || has_computed || rank == debugged_) watch.last_awake = now;
  if (now > watch.last_awake && now - watch.last_awake >= patience_)
    keeper_.pass_over(rank, fastest_pace * interval_);
}

// A rank has ended if its program has, though a wrapper may go on. Before it attaches, it is the whole
// family.
ProcessStatus Absences::inspect(Rank rank) {
  const abi::Slot& slot = channel_.slot(rank);
  if (const pid_t program = slot.pid; program != 0) {
    const std::optional<ProcessStatus> status = status_of(program);
    if (status && !status->has_ended) return *status;
    if (program != processes_.pid(rank) && slot.commands.written > 0) return {.has_ended = true};
  }
  if (!tree_) tree_.emplace();
  ProcessStatus family{.is_asleep = true};
  for (const pid_t process : tree_->with_descendants(processes_.pid(rank))) {
    const ProcessStatus status = status_of(process).value_or(ProcessStatus{});
    family.is_asleep = family.is_asleep && status.is_asleep;
    family.cpu_ticks += status.cpu_ticks;
  }
  return family;
}

}  // namespace weir::launch
