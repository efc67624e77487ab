#include "rtl-sim/time/activity.hpp"

#include <utility>

namespace weir::sim {

Activity::Activity(Rank ranks, Picoseconds settling, std::uint64_t stuck_polls)
    : settling_(settling), stuck_polls_(stuck_polls), members_(ranks), counts_{ranks} {}

void Activity::expect(Picoseconds time, Rank rank, const Change& change) {
  agenda_.push({time, rank, serial_++, change});
}

void Activity::note_event(Rank rank, Picoseconds visible_at) {
  ++members_[rank].events_raised;
  last_stir_ = std::max(last_stir_, visible_at);
  if (members_[rank].state == State::waiting) set_state(rank, State::active);
}

void Activity::set_absent(Rank rank, bool is_absent) {
  set_state(rank, is_absent ? State::absent : State::active);
}

std::vector<Activity::Verdict> Activity::settle_before(Picoseconds time,
                                                       const std::function<bool()>& is_fabric_moving) {
  std::vector<Verdict> verdicts;
  for (; !agenda_.empty() && agenda_.top().time < time; agenda_.pop()) {
    const Entry& entry = agenda_.top();
    if (const auto* spin = std::get_if<abi::Spin>(&entry.change)) {
      verdicts.push_back(judge(entry, *spin, is_fabric_moving()));
    } else if (const auto* wait = std::get_if<abi::Wait>(&entry.change)) {
      // If its event came first, the rank might as well have found it without a Wait.
      if (wait->events_taken == members_[entry.rank].events_raised) stop(entry, State::waiting);
    } else if (std::holds_alternative<Rest>(entry.change)) {
      stop(entry, State::resting);
    } else if (members_[entry.rank].state != State::absent) {
      set_state(entry.rank, State::active);
    }
  }
  return verdicts;
}

void Activity::set_state(Rank rank, State state) {
  Member& member = members_[rank];
  --counts_[static_cast<std::size_t>(std::exchange(member.state, state))];
  ++counts_[static_cast<std::size_t>(state)];
  if (member.skips_until != Picoseconds{})
    skip_ends_.erase(skip_ends_.find(std::exchange(member.skips_until, {})));
  if (state != State::spinning) end_futility();
}

void Activity::count_futile(Member& member, std::uint64_t polls) {
  constexpr std::uint64_t share_divisor = 100;
  const std::uint64_t share = std::max<std::uint64_t>(stuck_polls_ / share_divisor, 1);
  if (std::exchange(member.futile_spell, futile_.spell) != futile_.spell) member.futile_polls = 0;
  if (member.futile_polls < share && member.futile_polls + polls >= share) ++futile_.ranks_with_share;
  member.futile_polls += polls;
  futile_.polls += polls;
}

void Activity::stop(const Entry& entry, State state) {
  set_state(entry.rank, state);
  last_stir_ = std::max(last_stir_, entry.time);
}

Activity::Verdict Activity::judge(const Entry& entry, const abi::Spin& spin, bool is_fabric_moving) {
  using Loop = abi::Spin::Loop;
  if (spin.loop == Loop::time_driven) {
    set_state(entry.rank, State::active);
  } else {
    set_state(entry.rank, spin.loop == Loop::idle ? State::spinning : State::spinning_alive);
  }

  Member& member = members_[entry.rank];
  const bool has_event = member.events_raised != spin.events_taken;
  if (has_event || is_fabric_moving || count(State::active) > 0 || entry.time <= last_stir_ + settling_) {
    member.skips_until = spin.until;
  } else if (!skip_ends_.empty() && *skip_ends_.rbegin() > entry.time) {
    // Another spinner was moved on, and may act when it wakes. Go as far and no further, or they would
    // leapfrog.
    member.skips_until = std::min(spin.until, *skip_ends_.rbegin());
  }

  const bool skips = member.skips_until != Picoseconds{};
  if (skips) skip_ends_.insert(member.skips_until);
  const bool is_futile = !skips && count(State::spinning_alive) == 0 && count(State::absent) == 0;
  if (is_futile) {
    count_futile(member, spin.polls);
  } else {
    end_futility();
  }
  return {entry.rank, member.skips_until, has_event};
}

}  // namespace weir::sim
