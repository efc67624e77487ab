#include "rtl-sim/engines/fast/scheduler.hpp"

#include <algorithm>

namespace weir::sim::fast {
namespace {

// The RTL's pipeline, in cycles.
constexpr Cycle start_to_header = 2;
constexpr Cycle start_to_payload = 4;

}  // namespace

void Scheduler::push(Cycle visible_at, Job&& job) {
  const unsigned lane = hw::first_port(job.sources);
  lanes_[lane].jobs.push(visible_at, std::move(job));
  loaded_.set(lane);
  next_work_ = std::min(next_work_, visible_at);
}

// Also brings next_work_ down to the first cycle in which a lane that cannot start might.
std::optional<unsigned> Scheduler::choose(Cycle now) {
  const auto look_again_at = [&](Cycle cycle) {
    if (cycle > now) next_work_ = std::min(next_work_, cycle);
  };
  Claim taken, reserved;
  hw::for_each_port(holding_, [&](unsigned lane) {
    if (lanes_[lane].holds_until <= now) return static_cast<void>(holding_.reset(lane));
    taken.sources |= lanes_[lane].held.sources;
    taken.targets |= lanes_[lane].held.targets;
    look_again_at(lanes_[lane].reads_until);
    look_again_at(lanes_[lane].holds_until);
  });
  if (favoured_ && is_waiting(*favoured_, now)) {
    reserved = {lanes_[*favoured_].jobs.front().sources, lanes_[*favoured_].jobs.front().targets};
  }

  const auto is_ready = [&](unsigned index) {
    const Lane& lane = lanes_[index];
    look_again_at(lane.jobs.next());
    if (!is_waiting(index, now)) return false;
    const Job& job = lane.jobs.front();
    const bool is_free = holding_[index]
                             ? lane.reads_until <= now && lane.held.sources == job.sources &&
                                   lane.held.targets == job.targets && lane.level_cycles == job.level_cycles
                             : !taken.meets(job);
    if (!is_free || (index != favoured_ && reserved.meets(job))) return false;
    const auto full =
        hw::find_port_from(0, job.targets, [&](unsigned port) { return !router_.has_segment_room(port); });
    if (full) look_again_at(std::max(router_.output_free_at(*full), now) + 1);
    return !full;
  };
  return favoured_ && is_ready(*favoured_) ? favoured_ : hw::find_port_from(0, loaded_, is_ready);
}

void Scheduler::start(unsigned index, Cycle now) {
  Lane& lane = lanes_[index];
  started_ = lane.jobs.pop();
  if (lane.jobs.next() == never) loaded_.reset(index);
  if (started_->result.link.flits == 0) return;
  lane.held = {started_->sources, started_->targets};
  lane.reads_until = now + started_->result.link.flits;
  lane.level_cycles = started_->level_cycles;
  lane.holds_until = lane.reads_until + started_->levels * lane.level_cycles + 1;
  holding_.set(index);
}

void Scheduler::deliver(const Job& job, Cycle started_at) {
  hw::for_each_port(job.targets, [&](unsigned port) {
    Packet packet{{.kind = hw::PacketKind::segment}, job.result.header};
    auto& header = std::get<hw::SegmentHeader>(packet.header);
    packet.link.paced = header.paced;
    header.slot.entry = (*job.plans)[port].peer_entry;
    if (job.takers[port]) {
      packet.link.flits = job.result.link.flits;
      packet.payload = job.result.payload;
    }
    const Cycle delay =
        packet.link.flits == 0 ? start_to_header : start_to_payload + job.levels * job.level_cycles;
    router_.push_segment(port, started_at + delay, std::move(packet));
  });
}

void Scheduler::step(Cycle now) {
  next_work_ = never;
  const std::optional<unsigned> starting = choose(now);
  if (!favoured_ || !is_waiting(*favoured_, now) || starting == favoured_) {
    const auto next = hw::find_port_from(favoured_ ? *favoured_ + 1 : 0, loaded_,
                                         [&](unsigned lane) { return is_waiting(lane, now); });
    if (next) {
      favoured_ = next;
      next_work_ = now + 1;
    }
  }

  // The queues count a job a cycle after its start, which is too late for this cycle's choice.
  if (started_) deliver(*std::exchange(started_, std::nullopt), now - 1);
  if (starting) {
    start(*starting, now);
    next_work_ = now + 1;
  }
  if (loaded_.none() && !started_) next_work_ = never;
}

}  // namespace weir::sim::fast
