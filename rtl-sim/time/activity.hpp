// Whether anything is going on at a moment of simulated time, which decides what becomes of a spinning rank.
//
// The keeper learns of changes in an order that the operating system chooses, and early. Here they take
// effect in the order of time and rank, once no earlier one can come, so every verdict is the same on every
// run.
#pragma once

#include <functional>
#include <queue>
#include <set>
#include <vector>

#include "driver/abi/notices.hpp"

namespace weir::sim {

class Activity {
 public:
  // A rank that has ended or waits in PMI. No event changes that.
  struct Rest {};
  using Change = std::variant<abi::Wait, abi::Spin, abi::Resume, Rest>;

  struct Verdict {
    Rank rank;
    Picoseconds skip_until;  // zero if the world is quiet
    bool has_event;
  };

  // `settling` is how long after a post or an event the fabric and the ranks may still show no sign of it.
  Activity(Rank ranks, Picoseconds settling, std::uint64_t stuck_polls);

  // A Wait must have no deadline: a rank that has one is going to do something.
  void expect(Picoseconds time, Rank rank, const Change& change);

  void note_event(Rank rank, Picoseconds visible_at);

  // A rank that was passed over keeps no spinner asleep, but nobody is stuck while it is away.
  void set_absent(Rank rank, bool is_absent);

  // Applies the changes stamped before `time`, and judges the Spins among them.
  std::vector<Verdict> settle_before(Picoseconds time, const std::function<bool()>& is_fabric_moving);

  // Since anything else last happened, the spinners have made `stuck_polls` between them, and each its share.
  [[nodiscard]] bool is_stuck() const {
    return futile_.polls >= stuck_polls_ && futile_.ranks_with_share >= count(State::spinning);
  }

 private:
  enum class State : std::uint8_t { active, waiting, resting, spinning, spinning_alive, absent };

  struct Member {
    State state = State::active;
    std::uint64_t events_raised = 0;
    Picoseconds skips_until{};
    std::uint64_t futile_polls = 0, futile_spell = 0;
  };

  // A spell in which nothing happens but empty polls.
  struct Futility {
    std::uint64_t spell = 0, polls = 0;
    Rank ranks_with_share = 0;
  };

  struct Entry {
    Picoseconds time;
    Rank rank;
    std::uint64_t serial;
    Change change;
    bool operator>(const Entry& other) const {
      return std::tie(time, rank, serial) > std::tie(other.time, other.rank, other.serial);
    }
  };

  void set_state(Rank rank, State state);
  void count_futile(Member& member, std::uint64_t polls);
  void end_futility() { futile_ = {.spell = futile_.spell + 1}; }
  void stop(const Entry& entry, State state);
  Verdict judge(const Entry& entry, const abi::Spin& spin, bool is_fabric_moving);
  [[nodiscard]] Rank count(State state) const { return counts_[static_cast<std::size_t>(state)]; }

  Picoseconds settling_;
  std::uint64_t stuck_polls_;
  std::vector<Member> members_;
  std::array<Rank, 6> counts_{};
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> agenda_;
  std::uint64_t serial_ = 0;
  std::multiset<Picoseconds> skip_ends_;
  Picoseconds last_stir_{};
  Futility futile_;
};

}  // namespace weir::sim
