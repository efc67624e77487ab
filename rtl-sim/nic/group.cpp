#include "rtl-sim/nic/group.hpp"

#include <algorithm>

namespace weir::sim {

Group::Group(Wiring& wiring, abi::GroupHandle handle)
    : Sender(false),
      wiring_(wiring),
      handle_(handle),
      own_{false, wiring.shape().group_slots, wiring.shape().slot_bytes},
      window_{true, wiring.shape().window_slots, wiring.shape().packet_bytes},
      last_active_(wiring.now()) {}

void Group::execute(const abi::Collective& collective, InlineBytes inline_bytes) {
  queued_.push_back({Operation(wiring_.host(), collective, std::move(inline_bytes))});
  advance();
}

void Group::leave() {
  leaving_ = true;
  advance();
}

void Group::hear(const manager::Notice& notice) {
  std::visit([&](const auto& content) { lease_.hear(content); }, notice);
  if (std::holds_alternative<manager::Recall>(notice)) {
    // A broken group never gives way, for segments of its own may still be in the switches.
    wiring_.tell_manager(
        manager::Activity{handle_, started_, running_ != 0 || broken_, wiring_.now() - last_active_});
  }
  advance();
}

void Group::advance() {
  admit();
  complete();
  wiring_.transmitter().reconsider(*this);
  if (leaving_ && !left_ && queued_.empty() && admitted_.empty()) {
    left_ = true;
    wiring_.tell_manager(manager::Left{handle_, started_, broken_});
  }
}

void Group::admit() {
  using enum Lease::Verdict::Kind;
  while (!queued_.empty()) {
    Task& task = queued_.front();
    const Lease::Verdict verdict = broken_ ? Lease::Verdict{.kind = refuse, .refusal = abi::Status::broken}
                                           : lease_.admit(task.operation.command(), wiring_.shape());
    if (verdict.kind == ask) wiring_.tell_manager(verdict.ask);
    if (verdict.kind == ask || verdict.kind == wait) return;

    task.status = verdict.refusal;
    task.refused_until = verdict.refused_until;
    if (verdict.kind == start) {
      task.number = started_++;
      ++running_;
      task.windowed = verdict.windowed;
      if (const auto& terms = lease_.terms()) task.ready_at = wiring_.transmitter().now() + terms->latency;
      task.outstanding = task.windowed ? 2 : 1;
      own_.waiting.push(&task);
      // A vector that is gone within a few packets takes its room as short messages do.
      if (task.windowed &&
          4 * task.operation.command().signature.length > std::uint64_t{window_.slots} * window_.slot_bytes) {
        if (!pace_) pace_ = wiring_.transmitter().scheme().open_tree();
        task.is_paced = pace_ != nullptr;
      }
      if (task.windowed) window_.waiting.push(&task);
    }
    admitted_.splice(admitted_.end(), queued_, queued_.begin());
  }
}

void Group::complete() {
  while (!admitted_.empty() && admitted_.front().outstanding == 0) {
    const Task& task = admitted_.front();
    const bool ran = task.status == abi::Status::ok;
    const abi::Status status = ran && task.operation.faulted() ? abi::Status::fault : task.status;
    wiring_.raise(abi::Done{task.operation.command().cookie, status, task.refused_until},
                  task.operation.inline_result());
    admitted_.pop_front();
  }
}

// A collective streams only when all before it are agreed on, so a mismatch leaves later buffers untouched.
Cycle Group::due_in(const Ring& ring) const {
  if (ring.waiting.empty() || ring.sent - ring.received >= ring.slots) return never;
  const Task& task = *ring.waiting.front();
  if (ring.windowed && task.number > agreed_) return never;
  return std::max(task.ready_at, ring.windowed && task.is_paced ? pace_->due() : ring.gap_until);
}

Cycle Group::due() const { return std::min(due_in(own_), due_in(window_)); }

// A mismatch can cancel a group's segments while it waits for its turn, and a result can lower its rate.
std::optional<Packet> Group::take_turn(Cycle now) {
  if (due() > now) return std::nullopt;
  if (due_in(own_) > now) return next_packet(window_);
  if (const auto& terms = lease_.terms()) own_.gap_until = now + terms->gap;
  return next_packet(own_);
}

Packet Group::next_packet(Ring& ring) {
  Task& task = *ring.waiting.front();
  const bool carries_data = ring.windowed == task.windowed;
  Operation::Segment segment =
      carries_data ? task.operation.cut(ring.slot_bytes, wiring_.shape()) : Operation::Segment{};
  if (!carries_data || task.operation.is_all_cut()) {
    ring.waiting.pop();
  } else {
    ++task.outstanding;
  }

  const hw::Slot slot{static_cast<std::uint16_t>(ring.sent++ % ring.slots), ring.windowed, *lease_.entry()};
  Packet packet{
      .link = {.kind = hw::PacketKind::segment},
      .header = hw::SegmentHeader{
          .slot = slot, .wants_data = segment.wants_result, .signature = task.operation.command().signature}};
  if (segment.sends_payload) {
    packet.link.flits = flits_for(wiring_.shape(), segment.length);
    packet.payload = segment.wants_result ? std::move(segment.payload) : segment.payload;
  }
  if (ring.windowed && task.is_paced) pace(task, segment, packet);
  ring.in_flight.push(&task, std::move(segment));
  return packet;
}

// The tree claims a share only once all members have come and agree, so it never holds one while it waits.
// The last segment crosses every edge, and ends the claims.
void Group::pace(const Task& task, const Operation::Segment& segment, Packet& packet) {
  const Cycle now = wiring_.transmitter().now();
  const hw::Configuration& shape = wiring_.shape();
  auto& header = std::get<hw::SegmentHeader>(packet.header);
  header.claim.counted = task.number < agreed_ && !task.operation.is_all_cut();
  packet.link.paced = header.paced = true;
  if (segment.offset == 0) pace_->begin(now);
  const unsigned flits = task.operation.stays_at_root(segment) ? 0 : flits_for(shape, segment.length);
  pace_->send(now, flits + 1, segment.sends_payload, header);
}

void Group::observe(const Operation::Segment& result, bool is_last) {
  const Transmitter& link = wiring_.transmitter();
  if (link.observer() == nullptr) return;
  const FlowName name{FlowName::Kind::tree, link.host(), link.host(), handle_};
  link.observer()->delivered(name, link.now(), result.length);
  if (pace_) link.observer()->allowed(name, link.now(), is_last ? 0 : pace_->rate());
}

void Group::receive(const hw::SegmentHeader& header, const Payload& payload) {
  Ring& ring = header.slot.windowed ? window_ : own_;
  if (ring.in_flight.empty()) return;  // of a collective that has failed
  const InFlight arrived = std::move(ring.in_flight.front());
  ring.in_flight.pop();
  ++ring.received;
  Task& task = *arrived.task;
  last_active_ = wiring_.now();

  // Only the group's own ring reports a mismatch to every member at the same collective.
  if (header.mismatch && !ring.windowed) {
    fail_from(task);
  } else {
    if (!ring.windowed) agreed_ = task.number + 1;
    if (!header.mismatch) task.operation.finish(arrived.segment, payload);
    if (--task.outstanding == 0) --running_;
    if (ring.windowed && task.is_paced) pace_->hear(wiring_.transmitter().now(), header);
    if (ring.windowed) observe(arrived.segment, task.outstanding == 0);
  }
  advance();
}

void Group::fail_from(const Task& first) {
  broken_ = true;
  const std::uint64_t number = first.number;
  for (Ring* ring : {&own_, &window_}) {
    ring->waiting.erase_if([&](const Task* task) { return task->number >= number; });
    ring->in_flight.erase_if([&](const InFlight& sent) { return sent.task->number >= number; });
  }
  auto task = std::ranges::find_if(admitted_, [&](const Task& other) { return &other == &first; });
  for (; task != admitted_.end(); ++task) {
    task->status = &*task == &first ? abi::Status::mismatch : abi::Status::broken;
    if (std::exchange(task->outstanding, 0) != 0) --running_;
  }
}

}  // namespace weir::sim
