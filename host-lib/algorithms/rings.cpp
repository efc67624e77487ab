#include "host-lib/algorithms/rings.hpp"

#include "host-lib/algorithms/lanes.hpp"

namespace weir::host {
namespace {

// What each member brings may be several regions.
using Parcels = std::vector<std::vector<Region>>;

void pass_round(Builder& builder, const Team& team, const Parcels& parcels) {
  builder.next_stage();
  builder.next_round();
  for (int step = 0; step < team.size() - 1; ++step) {
    for (const Region& region : parcels[team.wrapped(team.self - step)]) {
      builder.send(team[team.self + 1], region);
    }
    for (const Region& region : parcels[team.wrapped(team.self - step - 1)]) {
      builder.receive(team[team.self - 1], region);
    }
  }
}

}  // namespace

void ring_reduce_scatter(Builder& builder, const Team& team, const Blocks& blocks, const Region& in,
                         const Region& own) {
  builder.next_stage();
  builder.next_round();
  Region partial = in.part(blocks[team.wrapped(team.self - 1)]);
  for (int step = 2; step <= team.size(); ++step) {
    builder.send(team[team.self + 1], partial);
    const Extent block = blocks[team.wrapped(team.self - step)];
    const Region theirs = builder.scratch(block.bytes);
    builder.receive(team[team.self - 1], theirs);
    partial = step == team.size() ? own : theirs;
    builder.reduce(in.part(block), theirs, partial);
  }
  builder.copy(partial, own);
}

void ring_allgather(Builder& builder, const Team& team, const Blocks& blocks, const Region& whole) {
  Parcels parcels;
  for (int member = 0; member < team.size(); ++member) parcels.push_back({whole.part(blocks[member])});
  pass_round(builder, team, parcels);
}

// A group with a member to spare adds that one's block to its last lane.
void k_ring_allgather(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                      const Region& whole) {
  const Groups groups(team, consecutive_groups(team.size(), radix));
  const Team inner = groups.own();
  const int lanes = groups.lanes();
  const auto carried = [&](const std::vector<int>& group, int lane) {
    return whole.part(blocks.range(group[lane], lane == lanes - 1 ? group.back() - group[lane] + 1 : 1));
  };

  if (inner.self == lanes) builder.send(inner[lanes - 1], whole.part(blocks[team.self]));
  if (inner.self == lanes - 1 && inner.size() > lanes) {
    builder.receive(inner[lanes], whole.part(blocks[team.self + 1]));
  }
  if (inner.self < lanes) {
    Parcels parcels;
    for (const std::vector<int>& group : groups.all()) parcels.push_back({carried(group, inner.self)});
    pass_round(builder, groups.across(inner.self), parcels);
  }
  // In the order in which they arrive.
  Parcels parcels(inner.size());
  const int count = static_cast<int>(groups.all().size());
  for (int lane = 0; lane < lanes; ++lane) {
    for (int back = 0; back < count; ++back) {
      parcels[lane].push_back(carried(groups.all()[(groups.own_index() + count - back) % count], lane));
    }
  }
  pass_round(builder, inner, parcels);
}

}  // namespace weir::host
