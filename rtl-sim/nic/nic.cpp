#include "rtl-sim/nic/nic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "rtl-sim/nic/check_command.hpp"

namespace weir::sim {

Nic::Nic(const Platform& platform, const Directory& directory, Rank self, Connections connections)
    : platform_(platform),
      shape_(platform.shape()),
      directory_(directory),
      self_(self),
      connections_(std::move(connections)),
      credits_(connections_.credits),
      messages_(*this, directory, self) {}

void Nic::submit(Picoseconds arrives_at, const abi::Command& command, Bytes bytes) {
  check_command(command, bytes, self_, static_cast<Rank>(directory_.host_of_rank.size()), shape_);
  if (const auto* joining = std::get_if<abi::Join>(&command))
    return join(arrives_at, *joining, members_of_join(bytes));
  const bool sends = !std::holds_alternative<abi::Leave>(command);
  enqueue(arrives_at, sends ? platform_.nic.gap : Picoseconds{}, {command, InlineBytes(bytes, shape_)});
}

void Nic::join(Picoseconds arrives_at, const abi::Join& join, manager::Members members) {
  enqueue(arrives_at, {}, {join, {}, std::move(members)});
}

void Nic::enqueue(Picoseconds arrives_at, Picoseconds gap, Posted posted) {
  const Picoseconds taken_at = std::max(arrives_at, next_command_at_);
  next_command_at_ = taken_at + gap;
  commands_.push(cycles_for(taken_at, platform_.switches.cycle), std::move(posted));
}

// A packet is handled when its last flit is in.
void Nic::packet(unsigned /*port*/, Cycle cycle, Packet&& packet) {
  const Cycle complete = cycle + packet.link.flits + 1;
  packets_.push(complete, std::move(packet));
}

void Nic::credit(unsigned /*port*/, Cycle cycle, hw::Credit credit) {
  returning_credits_.push(cycle, credit);
}

Cycle Nic::next_work() const {
  Cycle send_at = never;
  if (!message_turns_.empty()) send_at = has_credit() ? 0 : returning_credits_.next();
  if (!segment_turns_.empty()) send_at = 0;
  return std::min({commands_.next(), notices_.next(), packets_.next(), std::max(send_at, link_free_at_)});
}

void Nic::run(Cycle cycle) {
  cycle_ = cycle;
  while (returning_credits_.next() <= cycle) credits_ += returning_credits_.pop().flits + 1;
  while (packets_.next() <= cycle) receive(packets_.pop());
  while (notices_.next() <= cycle) hear(notices_.pop());
  while (commands_.next() <= cycle) execute(commands_.pop());
  if (link_free_at_ <= cycle) transmit();
}

void Nic::raise(const abi::Event& event, Bytes bytes) {
  host().raise(now() + platform_.nic.latency, event, bytes);
}

void Nic::execute(Posted posted) {
  if (const auto* send = std::get_if<abi::Send>(&posted.command)) {
    messages_.execute(*send, std::move(posted.bytes));
  } else if (const auto* offer = std::get_if<abi::Offer>(&posted.command)) {
    messages_.execute(*offer);
  } else if (const auto* fetch = std::get_if<abi::Fetch>(&posted.command)) {
    messages_.execute(*fetch);
  } else if (const auto* collective = std::get_if<abi::Collective>(&posted.command)) {
    group(collective->group).execute(*collective, std::move(posted.bytes));
  } else if (const auto* join = std::get_if<abi::Join>(&posted.command)) {
    if (!groups_.try_emplace(join->group, static_cast<Wiring&>(*this), join->group).second) {
      throw std::invalid_argument(fmt::format("rank {} joined two groups under one handle", self_));
    }
    tell_manager(manager::Joined{join->group, join->key, std::move(posted.members)});
  } else {
    const abi::GroupHandle handle = std::get<abi::Leave>(posted.command).group;
    group(handle).leave();
    forget_if_left(handle);
  }
}

void Nic::hear(const manager::Notice& notice) {
  const abi::GroupHandle handle = std::visit([](const auto& content) { return content.group; }, notice);
  const auto found = groups_.find(handle);
  if (found == groups_.end()) return;
  found->second.hear(notice);
  if (const auto entry = found->second.entry()) group_of_entry_[*entry] = handle;
  forget_if_left(handle);
}

void Nic::receive(const Packet& packet) {
  if (const auto* message = std::get_if<hw::MessageHeader>(&packet.header)) {
    connections_.link.credit(0, cycle_, {packet.link.vc, packet.link.flits});
    return messages_.receive(*message, packet.payload);
  }
  const auto& segment = std::get<hw::SegmentHeader>(packet.header);
  const abi::GroupHandle handle = group_of_entry_.at(segment.slot.entry);
  // A group that broke may be gone before its last segments arrive.
  if (const auto found = groups_.find(handle); found != groups_.end()) {
    found->second.receive(segment, packet.payload);
    forget_if_left(handle);
  }
}

void Nic::wants_link(Sender& sender, hw::PacketKind kind) {
  if (sender.waits_for_link || !sender.has_packet()) return;
  sender.waits_for_link = true;
  (kind == hw::PacketKind::message ? message_turns_ : segment_turns_).push(next_ticket_++, &sender);
}

void Nic::transmit() {
  // A mismatch can cancel a group's segments while it waits for its turn.
  while (!segment_turns_.empty() && !segment_turns_.front().sender->has_packet()) {
    segment_turns_.front().sender->waits_for_link = false;
    segment_turns_.pop();
  }
  const bool sends_message =
      !message_turns_.empty() && has_credit() &&
      (segment_turns_.empty() || message_turns_.front().ticket < segment_turns_.front().ticket);
  Fifo<Turn>& turns = sends_message ? message_turns_ : segment_turns_;
  if (turns.empty()) return;
  Sender& sender = *turns.front().sender;
  turns.pop();

  Packet packet = sender.next_packet();
  sender.waits_for_link = false;
  wants_link(sender, packet.link.kind);
  if (sends_message) credits_ -= packet.link.flits + 1;
  link_free_at_ = cycle_ + packet.link.flits + 1;
  connections_.link.packet(0, cycle_, std::move(packet));
}

Group& Nic::group(abi::GroupHandle handle) {
  const auto found = groups_.find(handle);
  if (found == groups_.end())
    throw std::invalid_argument(fmt::format("rank {} used a group that it is not in", self_));
  return found->second;
}

void Nic::forget_if_left(abi::GroupHandle handle) {
  const Group& leaver = groups_.at(handle);
  if (!leaver.has_left()) return;
  segment_turns_.erase_if([&](const Turn& turn) { return turn.sender == &leaver; });
  groups_.erase(handle);
}

}  // namespace weir::sim
