// One send, receive or collective of one rank, from its start until its time has been booked.
#pragma once

#include "cli/profile/communicators.hpp"
#include "cli/profile/labels.hpp"

namespace weir::profile {

class Operation {
 public:
  // `member` is null for a call with no communicator.
  void prepare(const Function& function, const abi::Call& call, Member* member);

  // Lets the other ranks see it.
  void start(Moment now);

  // A collective or a meeting has finished on this rank.
  void leave_meeting(Picoseconds now);
  void count(std::uint16_t label, std::uint64_t bytes);

  // The program has learnt of its end. `accepted` is when the peer last let a message of this rank go ahead.
  void complete(const abi::Completed& note, std::optional<Moment> accepted);

  void spend(std::uint16_t function, std::uint64_t calls, Picoseconds waiting, Picoseconds transfer) {
    spent_.emplace_back() = {function, calls, waiting, transfer};
  }
  void spend_polling(std::uint16_t function, const abi::Polled& polls);

  // Books what has been spent, in its member's ledger or else in `otherwise`.
  void settle(Ledger& otherwise) {
    if (is_started_ || !spent_.empty() || !polls_.empty()) book(otherwise);
  }

  [[nodiscard]] const Function& function() const { return *function_; }
  [[nodiscard]] Member* member() const { return member_; }
  [[nodiscard]] bool is_collective() const { return function_->role == abi::Role::collective; }
  [[nodiscard]] bool is_under_way() const { return is_started_; }
  [[nodiscard]] std::uint16_t label() const { return label_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  [[nodiscard]] Picoseconds started() const { return started_.time; }
  [[nodiscard]] Picoseconds left_meeting() const { return left_meeting_; }

  // The member that it sends to, and the one whose message it has received. Null if there is none.
  [[nodiscard]] const Member* destination() const;
  [[nodiscard]] const Member* sender() const { return sender_; }
  [[nodiscard]] Picoseconds sent_at() const { return sent_at_; }

  // Once it has ended: when the last rank that it depended on came, if any did.
  [[nodiscard]] const std::optional<Moment>& partner() const { return partner_; }

  // With free collectives it could not have ended before this.
  [[nodiscard]] Picoseconds earliest_if_free() const { return earliest_if_free_; }

 private:
  struct Spent {
    std::uint16_t function;
    std::uint64_t calls;
    Picoseconds waiting, transfer;
  };

  struct Polls {
    std::uint16_t function;
    abi::Polled polled;
  };

  void book(Ledger& otherwise);
  void depend_on(Moment moment);
  [[nodiscard]] bool is_root() const;

  const Function* function_ = nullptr;
  abi::Call call_{};
  Member* member_ = nullptr;
  std::uint64_t series_ = 0, rounds_ = 0;  // of a persistent collective

  bool is_started_ = false;
  Moment started_;
  std::uint16_t label_ = 0;
  std::uint64_t bytes_ = 0;
  std::optional<decltype(Communicator::meetings)::iterator> meeting_;
  Picoseconds left_meeting_{}, earliest_if_free_{}, sent_at_{};
  const Member* sender_ = nullptr;
  std::optional<Moment> partner_;
  std::vector<Spent> spent_;
  std::vector<Polls> polls_;
};

}  // namespace weir::profile
