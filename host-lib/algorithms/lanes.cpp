#include "host-lib/algorithms/lanes.hpp"

#include <algorithm>
#include <numeric>

#include "host-lib/algorithms/circulant.hpp"
#include "host-lib/algorithms/pairwise.hpp"
#include "host-lib/algorithms/rings.hpp"
#include "host-lib/algorithms/trees.hpp"

namespace weir::host {

Partition consecutive_groups(int members, int least) {
  Partition groups(std::max(1, members / least));
  const int count = static_cast<int>(groups.size());
  for (int group = 0; group < count; ++group) {
    const int first = group * members / count;
    groups[group].resize((group + 1) * members / count - first);
    std::iota(groups[group].begin(), groups[group].end(), first);
  }
  return groups;
}

Groups::Groups(const Team& team, Partition partition)
    : team_(team), partition_(std::move(partition)), own_(find(team.self)) {}

int Groups::lanes() const {
  return static_cast<int>(std::ranges::min_element(partition_, {}, &std::vector<int>::size)->size());
}

std::pair<int, int> Groups::find(int member) const {
  const auto group = std::ranges::find_if(
      partition_, [&](const std::vector<int>& each) { return std::ranges::binary_search(each, member); });
  return {group - partition_.begin(), std::ranges::find(*group, member) - group->begin()};
}

Team Groups::own() const {
  Team own{.self = own_.second};
  for (const int member : partition_[own_.first]) own.members.push_back(team_[member]);
  return own;
}

Team Groups::across(int place) const {
  Team lane{.self = own_.first};
  for (const std::vector<int>& group : partition_) lane.members.push_back(team_[group[place]]);
  return lane;
}

void in_lanes(Builder& builder, const Task& task, const Groups& groups, Within within, const Runner& across) {
  const Team inner = groups.own();
  const auto [root_group, root_place] = groups.find(task.root);
  const Branching star = k_nomial_tree(inner, root_place % inner.size(), std::max(2, inner.size()));
  const bool with_root = root_group == groups.own_index();
  const bool broadcasts = task.collective == Collective::bcast,
             reduces = task.collective == Collective::reduce;

  const Blocks blocks = Blocks::even(task.in.bytes, builder.element(), inner.size(), groups.lanes());
  const Extent lane = blocks[inner.self];
  const Region own = reduces && !task.is_root() ? builder.scratch(lane.bytes) : task.out.part(lane);
  if (!broadcasts) {
    (within == Within::directly ? pairwise_reduce_scatter : ring_reduce_scatter)(builder, inner, blocks,
                                                                                 task.in, own);
  } else if (with_root) {
    tree_scatter(builder, inner, star, blocks, task.out, own);
  }

  if (lane.bytes > 0) across({task.collective, groups.across(inner.self), own, own, root_group});

  if (reduces) {
    if (with_root) tree_gather(builder, inner, star, blocks, own, only_if(task.is_root(), task.out));
    return;
  }
  const int spared = builder.spare(broadcasts ? task.team[task.root] : -1);
  if (within == Within::directly) {
    circulant_allgather(builder, inner, std::max(2, inner.size()), blocks, task.out);
  } else {
    ring_allgather(builder, inner, blocks, task.out);
  }
  builder.spare(spared);
}

}  // namespace weir::host
