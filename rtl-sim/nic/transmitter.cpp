#include "rtl-sim/nic/transmitter.hpp"

#include <algorithm>

namespace weir::sim {

Transmitter::Transmitter(const Surroundings& surroundings, manager::HostId host, Ports& link,
                         unsigned credits)
    : link_(link),
      observer_(surroundings.observer),
      host_(host),
      packet_flits_(surroundings.shape.packet_flits),
      credits_(credits),
      scheme_(congestion::make_scheme(surroundings.control_of(host))) {}

void Transmitter::reconsider(Sender& sender) {
  if (sender.is_in_line_) return;
  const Cycle due = sender.due();
  // The link is taken until then anyway.
  if (due <= std::max(now_, link_free_at_)) return line_up(sender);
  if (std::exchange(sender.timer_, due) == due || due == never) return;
  timers_.push_back({due, {next_ticket_++, &sender}});
  std::push_heap(timers_.begin(), timers_.end());
}

void Transmitter::line_up(Sender& sender) {
  sender.is_in_line_ = true;
  sender.timer_ = never;
  (!sender.needs_credit_ ? segment_turns_
   : sender.is_hurried() ? hurried_turns_
                         : message_turns_)
      .push(next_ticket_++, &sender);
}

void Transmitter::forget(const Sender& sender) {
  segment_turns_.erase_if([&](const Turn& turn) { return turn.sender == &sender; });
  if (std::erase_if(timers_, [&](const Timer& timer) { return timer.turn.sender == &sender; }) != 0)
    std::make_heap(timers_.begin(), timers_.end());
}

// Leaves no stale timer on top.
void Transmitter::take_timers(Cycle until) {
  while (!timers_.empty()) {
    const Timer first = timers_.front();
    const bool is_stale = first.turn.sender->timer_ != first.due;
    if (!is_stale && first.due > until) return;
    std::pop_heap(timers_.begin(), timers_.end());
    timers_.pop_back();
    if (!is_stale) line_up(*first.turn.sender);
  }
}

Cycle Transmitter::next_work() const {
  Cycle send_at = timers_.empty() ? never : timers_.front().due;
  if (!message_turns_.empty() || !hurried_turns_.empty() || !answers_.empty())
    send_at = std::min(send_at, has_credit() ? 0 : returning_credits_.next());
  if (!segment_turns_.empty()) send_at = 0;
  return std::max(send_at, link_free_at_);
}

void Transmitter::begin_cycle(Cycle cycle) {
  now_ = cycle;
  while (returning_credits_.next() <= cycle) credits_ += returning_credits_.pop().flits + 1;
  take_timers(cycle);
}

// Whoever has waited longest; but hurried flows may take three turns of four.
Fifo<Transmitter::Turn>& Transmitter::next_line() {
  if (!has_credit()) return segment_turns_;
  const bool is_message =
      !message_turns_.empty() &&
      (segment_turns_.empty() || message_turns_.front().ticket < segment_turns_.front().ticket);
  Fifo<Turn>& patient = is_message ? message_turns_ : segment_turns_;
  const bool hurries = !hurried_turns_.empty() && (patient.empty() || hurried_in_a_row_ < 3);
  hurried_in_a_row_ = hurries ? std::min(hurried_in_a_row_ + 1, 3U) : 0;
  return hurries ? hurried_turns_ : patient;
}

std::optional<Packet> Transmitter::next_packet() {
  std::optional<Packet> packet;
  if (!answers_.empty() && has_credit()) {
    packet = std::move(answers_.front());
    answers_.pop();
  }
  while (!packet) {
    Fifo<Turn>& turns = next_line();
    if (turns.empty()) break;
    Sender& sender = *turns.front().sender;
    turns.pop();
    packet = sender.take_turn(now_);
    if (packet) link_free_at_ = now_ + packet->link.flits + 1;
    sender.is_in_line_ = false;
    reconsider(sender);
  }
  return packet;
}

void Transmitter::end_cycle() {
  if (std::optional<Packet> packet = link_free_at_ <= now_ ? next_packet() : std::nullopt) {
    const unsigned flits = packet->link.flits + 1;
    if (packet->link.kind != hw::PacketKind::segment) credits_ -= flits;
    if (!packet->link.paced) scheme_->sent_unpaced(now_, flits);
    link_free_at_ = now_ + flits;
    link_.packet(0, now_, std::move(*packet));
  }
  take_timers(now_);
}

}  // namespace weir::sim
