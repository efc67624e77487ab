// The groups that the manager knows, and which NIC calls which of them by what handle.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "driver/manager/decisions.hpp"
#include "driver/manager/installer.hpp"

namespace weir::manager {

struct Member {
  enum class Stage : std::uint8_t { expected, joined, left };
  Rank rank;
  Stage stage = Stage::expected;
  abi::GroupHandle handle = 0;
  std::uint64_t started = 0;  // as last reported
  bool recalled = false;      // it waits for Resume
  bool owes_activity = false;
};

struct WaitingAsk {
  std::size_t member;
  Ask ask;
};

// A group's attempt to take over what its first waiting Ask needs.
struct Claim {
  std::vector<GroupId> victims;  // the least recently used first
  std::size_t replies_due = 0;
};

struct Group {
  GroupId id;
  std::vector<Member> members;
  std::size_t joined = 0, left = 0;
  Footprint footprint;
  bool tree_is_fixed = false;
  bool broken = false;
  Decisions decisions;
  std::deque<WaitingAsk> asks;
  std::uint64_t last_used = 0;  // on the manager's count of the uses that it has heard of
  std::optional<Claim> claim;
  GroupId recalled_by = nobody;
  bool found_busy = false;  // by the present recall

  [[nodiscard]] bool is_in_take_over() const { return claim || recalled_by != nobody; }
};

struct Seat {
  Group& group;
  std::size_t member;
};

class Roster {
 public:
  // A rank's n-th Joined with one key and one list of members meets the n-th of the others.
  void join(Rank rank, const Joined& joined);

  // Both throw std::invalid_argument if the rank is in no such group.
  Seat seat(Rank rank, abi::GroupHandle handle);
  Seat leave(Rank rank, abi::GroupHandle handle);

  // Null once the group is erased.
  Group* find(GroupId id);
  void erase(GroupId id) { groups_.erase(id); }

 private:
  std::map<GroupId, Group> groups_;
  std::map<std::pair<std::uint64_t, Members>, std::vector<GroupId>> incomplete_;  // oldest first
  std::map<std::pair<Rank, abi::GroupHandle>, Seat> seats_;
  GroupId last_id_ = nobody;
};

}  // namespace weir::manager
