#include "cli/profile/operation.hpp"

#include <bit>

namespace weir::profile {
namespace {

using abi::Role;

bool sends(Role role) { return role == Role::send || role == Role::exchange; }

std::uint8_t size_class(std::uint64_t bytes) { return bytes == 0 ? 0 : 1 + std::bit_width(bytes - 1); }

}  // namespace

void Operation::prepare(const Function& function, const abi::Call& call, Member* member) {
  function_ = &function;
  call_ = call;
  member_ = member;
  label_ = function.label;
  bytes_ = function.role == Role::receive ? 0 : call.bytes;
  partner_.reset();
  sender_ = nullptr;
  earliest_if_free_ = left_meeting_ = {};
  const bool is_series = function.is_persistent && is_collective() && member != nullptr;
  series_ = is_series ? ++member->persistent_collectives : 0;
  rounds_ = 0;
}

void Operation::start(Moment now) {
  is_started_ = true;
  started_ = now;
  earliest_if_free_ = now.if_free();
  partner_.reset();
  sender_ = nullptr;
  if (member_ == nullptr) return;
  if (sends(function_->role)) {
    if (Member* peer = member_->peer(call_.peer)) peer->inbox.add(member_->local_rank, call_.tag, now);
  }
  if (!is_collective() && function_->role != Role::meeting) return;

  const std::uint64_t number = series_ == 0 ? member_->meetings++ : rounds_++;
  meeting_ = member_->communicator->meetings.try_emplace({series_, number}).first;
  Meeting& meeting = (*meeting_)->second;
  ++meeting.arrived;
  meeting.last_arrival = std::max(meeting.last_arrival, now.time);
  meeting.last_arrival_if_free = std::max(meeting.last_arrival_if_free, now.if_free());
  if (is_root()) meeting.root_arrival_if_free = now.if_free();
}

void Operation::count(std::uint16_t label, std::uint64_t bytes) {
  label_ = label;
  bytes_ = bytes;
}

// Notes come in the order of time, so the meeting holds just the members that came before this one left.
void Operation::leave_meeting(Picoseconds now) {
  if (!meeting_) return;
  const auto place = *std::exchange(meeting_, std::nullopt);
  Meeting& meeting = place->second;
  Communicator& communicator = *member_->communicator;
  left_meeting_ = now;
  partner_ = {meeting.last_arrival, meeting.last_arrival - meeting.last_arrival_if_free};

  const Needs needs = communicator.is_inter() ? Needs::nobody : function_->needs;
  const bool needs_all = needs == Needs::all || (needs == Needs::all_at_root && is_root());
  if (needs_all && meeting.arrived == communicator.members.size() && now > started_.time) {
    earliest_if_free_ = meeting.last_arrival_if_free;
  } else if (needs == Needs::root && bytes_ > 0) {
    earliest_if_free_ = std::max(earliest_if_free_, meeting.root_arrival_if_free);
  }
  if (++meeting.left == communicator.members.size()) communicator.meetings.erase(place);
}

void Operation::complete(const abi::Completed& note, std::optional<Moment> accepted) {
  if (accepted && accepted->time > started_.time) depend_on(*accepted);

  // The status of MPI_Isendrecv says nothing, but its arguments do.
  const bool has_status = note.source >= 0 || function_->role != Role::exchange;
  const int source = has_status ? note.source : call_.source;
  if (member_ == nullptr || source < 0) return;
  bytes_ = std::max<std::uint64_t>(function_->role == Role::receive ? 0 : bytes_, note.bytes);
  if (const auto sent = member_->inbox.take(source, has_status ? note.tag : call_.receive_tag)) {
    depend_on(*sent);
    sender_ = member_->peer(source);
    sent_at_ = sent->time;
  }
}

void Operation::depend_on(Moment moment) {
  if (!partner_ || moment.time > partner_->time) partner_ = moment;
  earliest_if_free_ = std::max(earliest_if_free_, moment.if_free());
}

void Operation::spend_polling(std::uint16_t function, const abi::Polled& polls) {
  const auto same = std::ranges::find(polls_, function, &Polls::function);
  if (same == polls_.end()) return polls_.push_back({function, polls});
  same->polled.ended = polls.ended;
  same->polled.time += polls.time;
  same->polled.count += polls.count;
}

void Operation::book(Ledger& otherwise) {
  leave_meeting(started_.time);  // if it never finished

  // Polls are taken to be spread evenly. Those that never found a partner only waited.
  for (const auto& [function, polled] : polls_) {
    const Picoseconds span = polled.ended - polled.began;
    const Picoseconds before = partner_      ? std::clamp(partner_->time - polled.began, {}, span)
                               : is_started_ ? Picoseconds{}
                                             : span;
    const Picoseconds waiting(before == span
                                  ? polled.time.count()
                                  : static_cast<std::int64_t>(static_cast<__int128>(polled.time.count()) *
                                                              before.count() / span.count()));
    spend(function, polled.count, waiting, polled.time - waiting);
  }
  polls_.clear();

  for (const Spent& spent : spent_) {
    Ledger& ledger = member_ != nullptr ? member_->ledger : otherwise;
    Totals& totals = ledger[{spent.function, label_, size_class(bytes_)}];
    totals.calls += spent.calls;
    totals.waiting += spent.waiting;
    totals.transfer += spent.transfer;
    if (!std::exchange(is_started_, false)) continue;
    ++totals.operations;
    totals.bytes += bytes_;
  }
  spent_.clear();
  is_started_ = false;
}

const Member* Operation::destination() const {
  const Member* peer = member_ != nullptr && sends(function_->role) ? member_->peer(call_.peer) : nullptr;
  return peer != nullptr && peer->communicator != nullptr ? peer : nullptr;
}

bool Operation::is_root() const { return call_.peer == member_->local_rank; }

}  // namespace weir::profile
