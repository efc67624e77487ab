#include "driver/manager/roster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace weir::manager {

void Roster::join(Rank rank, const Joined& joined) {
  const std::vector<Rank>& ranks = joined.members.ranks();
  const std::size_t index = std::ranges::find(ranks, rank) - ranks.begin();
  if (ranks.size() < 2 || index == ranks.size()) {
    throw std::invalid_argument(fmt::format("rank {} joins a group that lacks it or any other rank", rank));
  }
  if (seats_.contains({rank, joined.group})) {
    throw std::invalid_argument(fmt::format("rank {} joins group {} twice", rank, joined.group));
  }

  const auto namesakes = incomplete_.try_emplace({joined.key, joined.members}).first;
  std::vector<GroupId>& open = namesakes->second;
  auto next = std::ranges::partition_point(
      open, [&](GroupId id) { return groups_.at(id).members[index].stage != Member::Stage::expected; });
  if (next == open.end()) {
    Group& created = groups_[++last_id_];
    created.id = last_id_;
    for (const Rank each : ranks) created.members.push_back({.rank = each});
    next = open.insert(next, last_id_);
  }

  Group& group = groups_.at(*next);
  group.members[index].stage = Member::Stage::joined;
  group.members[index].handle = joined.group;
  seats_.emplace(std::pair(rank, joined.group), Seat{group, index});
  if (++group.joined == group.members.size()) open.erase(next);
  if (open.empty()) incomplete_.erase(namesakes);
}

Seat Roster::seat(Rank rank, abi::GroupHandle handle) {
  const auto found = seats_.find({rank, handle});
  if (found == seats_.end())
    throw std::invalid_argument(fmt::format("rank {} has no group {}", rank, handle));
  return found->second;
}

Seat Roster::leave(Rank rank, abi::GroupHandle handle) {
  const Seat vacated = seat(rank, handle);
  seats_.erase({rank, handle});
  vacated.group.members[vacated.member].stage = Member::Stage::left;
  ++vacated.group.left;
  return vacated;
}

Group* Roster::find(GroupId id) {
  const auto found = groups_.find(id);
  return found == groups_.end() ? nullptr : &found->second;
}

}  // namespace weir::manager
