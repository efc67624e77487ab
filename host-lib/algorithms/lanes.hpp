// Two levels: the members of a group share out a vector, and the owners of the same share, a lane, run the
// collective across the groups. Most bytes then stay within the groups.
#pragma once

#include "host-lib/algorithms/task.hpp"

namespace weir::host {

// Indices into a team.
using Partition = std::vector<std::vector<int>>;

// As many groups as can have `least` members; their sizes differ by at most one.
Partition consecutive_groups(int members, int least);

class Groups {
 public:
  Groups(const Team& team, Partition partition);

  [[nodiscard]] const Partition& all() const { return partition_; }
  [[nodiscard]] int own_index() const { return own_.first; }

  // The size of the smallest group.
  [[nodiscard]] int lanes() const;

  // A member's group, and its place there.
  [[nodiscard]] std::pair<int, int> find(int member) const;

  [[nodiscard]] Team own() const;

  // The members at one place of every group.
  [[nodiscard]] Team across(int place) const;

 private:
  const Team& team_;
  Partition partition_;
  std::pair<int, int> own_;
};

enum class Within : std::uint8_t { directly, in_a_ring };

// Bcast, reduce or allreduce. The operator must commute.
void in_lanes(Builder& builder, const Task& task, const Groups& groups, Within within, const Runner& across);

}  // namespace weir::host
