// The fabric's side of the keeper: how far each step goes, and whom to wait for when none can be made.
#include "rtl-sim/fabric/kernel.hpp"
#include "rtl-sim/time/keeper.hpp"

namespace weir::sim {
namespace {

// A rank that holds the keeper back reports at least this often, for it may have posted something.
constexpr Picoseconds longest_hold = 100us;

}  // namespace

Keeper::Status Keeper::advance(std::chrono::nanoseconds slice) {
  const auto slice_end = std::chrono::steady_clock::now() + slice;
  while (!activity_.is_stuck()) {
    const Picoseconds slowest = visit_running();
    wakeups_.send();
    const Picoseconds limit = slowest == abi::never ? abi::never : cycle_of(slowest + latency_);
    const Goal goal = next_goal();
    wanted_ = goal.nearest;
    if (goal.nearest != abi::never && goal.nearest <= limit) {
      run_to(std::min(goal.farthest, limit));
      wakeups_.send();
    } else if (running_.empty()) {
      return Status::idle;
    } else if (mark_holders(slowest)) {
      return Status::held;
    }
    if (std::chrono::steady_clock::now() >= slice_end) return Status::busy;
  }
  return Status::only_spinning;
}

Picoseconds Keeper::background_until() const {
  if (!running_.empty() || !deadlines_.empty() || !verdicts_due_.empty()) return abi::never;
  const std::optional<Picoseconds> quiet_from = fabric_.only_background_from();
  if (!quiet_from) return abi::never;
  return std::max(*quiet_from, cycle_of(latest_rest_ + latency_));
}

Keeper::Goal Keeper::next_goal() const {
  Goal goal{abi::never, abi::never};
  const auto include = [&](Picoseconds nearest, Picoseconds farthest) {
    goal = {std::min(goal.nearest, nearest), std::min(goal.farthest, farthest)};
  };
  // Background flows wake no one, so they alone do not keep a run going.
  const Picoseconds last = background_until();
  if (const Picoseconds next = next_device_work(); next != abi::never && frontier_ < last) {
    // An event raised then may wake a rank, whose answer takes two latencies to come back.
    if (next >= abi::end_of_time) throw RunError("the run has reached the limit of simulated time, 53 days");
    include(std::min(cycle_of(next) + cycle_, last), std::min(cycle_of(next + 2 * latency_), last));
  }
  if (!deadlines_.empty()) {
    // Going as far as the rank allows spares it a sleep in its next few polls.
    const Picoseconds deadline = deadlines_.begin()->first;
    include(cycle_of(deadline - latency_) + cycle_, cycle_of(deadline + latency_));
  }
  if (!verdicts_due_.empty()) include(*verdicts_due_.begin(), *verdicts_due_.begin());
  return goal;
}

void Keeper::run_to(Picoseconds frontier) {
  frontier_ = frontier;
  run_devices_until(frontier - Picoseconds(1));
  const Picoseconds horizon = frontier + latency_;
  channel_.header().horizon.store(horizon, std::memory_order_release);
  reached_ = std::max(reached_, earliest_post());

  if (!is_deterministic_) {
    for (const Rank rank : running_) {
      const Member& member = members_[rank];
      if (member.excused_until != Picoseconds{}) member.port.slot().account.not_before = earliest_post();
    }
  }
  for (const Rank rank : notified_)
    end_wait(rank, std::min(members_[rank].first_event, members_[rank].deadline));
  notified_.clear();
  while (!deadlines_.empty() && deadlines_.begin()->first < horizon) {
    end_wait(deadlines_.begin()->second, deadlines_.begin()->first);
  }

  verdicts_due_.erase(frontier);
  std::optional<bool> is_moving;
  const auto is_fabric_moving = [&] { return *(is_moving = is_moving ? *is_moving : fabric_.is_moving()); };
  for (const Activity::Verdict& verdict : activity_.settle_before(earliest_post(), is_fabric_moving))
    deliver(verdict);
}

// Marks the slowest ranks, so that only the last of them to sleep or move on rings the doorbell. False if
// they all have already.
bool Keeper::mark_holders(Picoseconds slowest) {
  reached_ = std::max(reached_, slowest);
  const Picoseconds enough = wanted_ - latency_;
  const Picoseconds holds_below = std::min(enough, slowest + latency_);
  const Picoseconds release_at = std::max(std::min(enough, slowest + longest_hold), slowest + 2 * latency_);

  std::atomic<std::int32_t>& holders = channel_.header().holders;
  ++holders;  // so that no rank is the last before all are marked
  bool is_any_left = false;
  for (const Rank rank : running_) {
    Member& member = members_[rank];
    const bool holds = member.bound() < holds_below;
    mark(member, holds ? release_at : Picoseconds{});
    if (!holds) continue;
    // It may have slept or moved on before it could see the mark.
    if (member.port.awaits_answer() || member.port.clock() >= release_at) mark(member, {});
    is_any_left = is_any_left || member.is_marked;
  }
  return --holders > 0 && is_any_left;
}

void Keeper::mark(Member& member, Picoseconds release_at) {
  const bool holds = release_at != Picoseconds{};
  if (!std::exchange(member.is_marked, holds) && !holds) return;
  const bool held = member.port.slot().release_at.exchange(release_at) != Picoseconds{};
  if (holds != held) channel_.header().holders += holds ? 1 : -1;
}

}  // namespace weir::sim
