// The ranks' side of the keeper: their requests, their waits and their barrier. keeper_steps.cpp moves the
// fabric.
#include "rtl-sim/time/keeper.hpp"

#include <string>

namespace weir::sim {

void Keeper::check(const Platform& platform) {
  if (platform.nic.latency < platform.switches.cycle) {
    throw std::invalid_argument("nic.latency must be at least switch.cycle");
  }
}

Keeper::Keeper(const Channel& channel, const Platform& platform, const manager::Network& network,
               const Observation& observation, Bounds bounds)
    : channel_(channel),
      bounds_(std::move(bounds)),
      cycle_(platform.switches.cycle),
      latency_(Fabric::lookahead(platform, network)),
      members_(make_members()),
      hosts_(list_hosts()),
      activity_(channel.ranks(), 2 * platform.nic.latency, platform.run.stuck_polls),
      fabric_(platform, network, hosts_, observation) {
  for (Rank rank = 0; rank < channel.ranks(); ++rank) running_.push_back(rank);
  run_to(cycle_);
}

std::vector<Keeper::Member> Keeper::make_members() {
  std::vector<Member> members;
  members.reserve(channel_.ranks());
  for (Rank rank = 0; rank < channel_.ranks(); ++rank) {
    members.push_back({{rank, channel_.slot(rank), wakeups_, bounds_.is_of_the_run,
                        [this, rank](Picoseconds time) { on_event(rank, time); }}});
  }
  return members;
}

std::vector<Host*> Keeper::list_hosts() {
  std::vector<Host*> hosts;
  hosts.reserve(members_.size());
  for (Member& member : members_) hosts.push_back(&member.port);
  return hosts;
}

void Keeper::on_event(Rank rank, Picoseconds visible_at) {
  activity_.note_event(rank, visible_at);
  Member& member = members_[rank];
  if (member.state != State::waiting || !member.wakes_on_event || member.first_event != abi::never) return;
  member.first_event = visible_at;
  notified_.push_back(rank);
}

// Returns the earliest time at which one of them can still post.
Picoseconds Keeper::visit_running() {
  Picoseconds slowest = bounds_.stop;
  std::erase_if(running_, [&](Rank rank) {
    Member& member = members_[rank];
    if (member.state == State::running) visit(rank);
    member.is_listed = member.state == State::running;
    if (member.is_listed) {
      slowest = std::min(slowest, member.bound());
    } else {
      mark(member, {});
    }
    return !member.is_listed;
  });
  return slowest;
}

void Keeper::visit(Rank rank) {
  Member& member = members_[rank];
  if (member.excused_until != Picoseconds{}) {
    if (pulse(rank) == member.pulse_when_excused && !member.port.has_requests()) return;
    member.excused_until = {};
    activity_.set_absent(rank, false);
  }
  // The clock first: whatever the rank posted before it got there is then in the ring.
  const Picoseconds published = member.port.clock();
  while (member.state == State::running) {
    const std::optional<HostPort::Record> record = member.port.take_request(inline_bytes_);
    if (!record) break;
    member.clock = std::max({member.clock, record->time, earliest_post()});
    handle(rank, *record);
  }
  member.clock = std::max({member.clock, published, earliest_post()});
  member.port.exchange_room();
}

void Keeper::handle(Rank rank, const HostPort::Record& record) {
  Member& member = members_[rank];
  const auto act = [&]<class Fields>(const Fields& fields) {
    if constexpr (std::is_same_v<Fields, abi::Wait>) {
      if (fields.deadline == abi::never) activity_.expect(member.clock, rank, fields);
      member.port.exchange_room();
      member.port.check(fields);
      begin_wait(rank, fields.deadline, fields.events_taken != member.port.events_raised());
    } else if constexpr (std::is_same_v<Fields, abi::Sleep>) {
      member.wakes_on_event = false;
      begin_wait(rank, member.clock, false);
    } else if constexpr (std::is_same_v<Fields, abi::Spin>) {
      member.state = State::judged;
      activity_.expect(member.clock, rank, fields);
      verdicts_due_.insert(cycle_of(member.clock + latency_) + cycle_);
    } else if constexpr (std::is_same_v<Fields, abi::Resume>) {
      activity_.expect(member.clock, rank, fields);
    } else if constexpr (!std::is_same_v<Fields, abi::Oversized>) {
      fabric_.submit(rank, member.clock, fields, record.bytes);
    }
  };
  try {
    std::visit(act, record.value);
  } catch (const std::invalid_argument& error) {
    throw RunError(rank, std::string("posted a bad command: ") + error.what());
  }
}

void Keeper::begin_wait(Rank rank, Picoseconds deadline, bool has_event) {
  Member& member = members_[rank];
  if (has_event || deadline < frontier_ + latency_)
    return end_wait(rank, has_event ? member.clock : deadline);
  member.state = State::waiting;
  latest_rest_ = std::max(latest_rest_, member.clock);
  member.deadline = deadline;
  if (deadline != abi::never) deadlines_.emplace(deadline, rank);
}

void Keeper::end_wait(Rank rank, Picoseconds clock) {
  Member& member = members_[rank];
  if (member.deadline != abi::never) deadlines_.erase({member.deadline, rank});
  member.deadline = member.first_event = abi::never;
  member.wakes_on_event = true;
  set_running(rank, clock);
  member.port.answer();
}

void Keeper::set_running(Rank rank, Picoseconds clock) {
  Member& member = members_[rank];
  member.state = State::running;
  member.clock = std::max(member.clock, clock);
  if (!std::exchange(member.is_listed, true)) running_.push_back(rank);
}

void Keeper::deliver(const Activity::Verdict& verdict) {
  Member& member = members_[verdict.rank];
  if (member.state != State::judged) return;
  member.clock = earliest_post();
  member.port.set_not_before(member.clock);
  member.port.slot().skip_until = verdict.skip_until;
  begin_wait(verdict.rank, verdict.skip_until, verdict.has_event);
}

void Keeper::rest(Rank rank, State state) {
  Member& member = members_[rank];
  if (member.state == State::running) visit(rank);
  if (member.state == State::waiting) end_wait(rank, earliest_post());
  member.state = state;
  member.excused_until = {};
  member.clock = std::max(member.clock, earliest_post());
  latest_rest_ = std::max(latest_rest_, member.clock);
  activity_.expect(member.clock, rank, Activity::Rest{});
}

void Keeper::enter_barrier(Rank rank) {
  if (members_[rank].state != State::ended) rest(rank, State::in_barrier);
}

void Keeper::release_barrier() {
  Picoseconds latest{};
  for (const Member& member : members_) latest = std::max(latest, member.clock);
  for (Rank rank = 0; rank < members_.size(); ++rank) {
    if (members_[rank].state != State::in_barrier) continue;
    members_[rank].port.set_not_before(latest);
    set_running(rank, latest);
    activity_.expect(latest, rank, abi::Resume{});
  }
}

void Keeper::retire(Rank rank) {
  if (members_[rank].state == State::ended) return;
  rest(rank, State::ended);
  members_[rank].port.close();
}

void Keeper::pass_over(Rank rank, Picoseconds allowance) {
  Member& member = members_[rank];
  if (member.state != State::running || wanted_ == abi::never || member.bound() + latency_ >= wanted_) return;
  if (member.bound() >= bounds_.stop) return;
  member.excused_until = std::min(std::max(member.bound() + allowance, wanted_), abi::end_of_time);
  member.pulse_when_excused = pulse(rank);
  activity_.set_absent(rank, true);
  is_deterministic_ = false;
}

void Keeper::audit() {
  abi::Header& header = channel_.header();
  std::int32_t holders = 0;
  for (const Member& member : members_) {
    member.port.audit(member.state == State::running, frontier_);
    holders += member.port.slot().release_at.load() != Picoseconds{} ? 1 : 0;
  }
  if (!channel_.has_its_settings() || header.horizon.load() != frontier_ + latency_)
    throw RunError("a rank has overwritten the memory that all ranks share with the simulator");

  // A wrong count silences the doorbell. It is also off while a rank releases itself, so it is only put
  // right.
  const std::int64_t excess = std::int64_t{header.holders} - holders;
  if (std::exchange(miscounted_holders_, excess) != 0 && excess != 0) header.holders = holders;
}

bool Keeper::is_at_stop() const {
  if (bounds_.stop == abi::never) return false;
  if (std::ranges::any_of(running_, [&](Rank rank) { return members_[rank].bound() < bounds_.stop; }))
    return false;
  const Picoseconds next = next_goal().nearest;
  return next == abi::never ? !running_.empty() : next > cycle_of(bounds_.stop + latency_);
}

std::uint64_t Keeper::pulse(Rank rank) const {
  const abi::Slot& slot = members_[rank].port.slot();
  return slot.account.clock.load().count() + slot.commands.written;
}

}  // namespace weir::sim
