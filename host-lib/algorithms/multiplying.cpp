#include "host-lib/algorithms/multiplying.hpp"

#include <algorithm>

namespace weir::host {
namespace {

// The ranges that merge in one round.
struct Merge {
  int first, members, ranges;
  int own = 0;  // the range that holds this member

  [[nodiscard]] int start(int range) const { return first + range * members / ranges; }
  [[nodiscard]] int size(int range) const { return start(range + 1) - start(range); }
};

std::vector<Merge> merges_of(const Team& team, int radix) {
  std::vector<Merge> merges;
  std::vector<int> factors = multiplying_factors(team.size(), radix);
  for (int first = 0, members = team.size(); members > 1; factors.pop_back()) {
    Merge merge{first, members, std::min(factors.back(), members)};
    while (merge.start(merge.own + 1) <= team.self) ++merge.own;
    first = merge.start(merge.own);
    members = merge.size(merge.own);
    merges.insert(merges.begin(), merge);
  }
  return merges;
}

// Members at the same place in their ranges exchange. The last of a longer range has no such partner in a
// shorter one, whose members take turns to serve it.
template <class RegionOf>
void exchange(Builder& builder, const Team& team, const Merge& merge, const RegionOf& region_of) {
  builder.next_round();
  const int place = team.self - merge.start(merge.own), size = merge.size(merge.own);
  for (int turn = 1; turn < merge.ranges; ++turn) {
    const int range = (merge.own + turn) % merge.ranges;
    if (place < merge.size(range)) builder.send(team[merge.start(range) + place], region_of(merge.own));
    if (merge.size(range) > size && range % size == place) {
      builder.send(team[merge.start(range) + size], region_of(merge.own));
    }
  }
  for (int turn = 1; turn < merge.ranges; ++turn) {
    const int range = (merge.own + merge.ranges - turn) % merge.ranges;
    const int source = place < merge.size(range) ? place : merge.own % merge.size(range);
    builder.receive(team[merge.start(range) + source], region_of(range));
  }
}

}  // namespace

std::vector<int> multiplying_factors(int members, int radix) {
  std::vector<int> factors;
  for (std::size_t rounds = powers_below(members, radix).size(); rounds > 0; --rounds) {
    int factor = factors.empty() ? std::min(radix, members) : 2;
    while (powers_below(members, factor).size() > rounds) ++factor;
    factors.push_back(factor);
    members = static_cast<int>(divide_up(members, factor));
  }
  return factors;
}

void multiplying_allreduce(Builder& builder, const Team& team, int radix, const Region& in,
                           const Region& out) {
  builder.next_stage();
  std::vector<Region> room;
  Region own = in;
  for (const Merge& merge : merges_of(team, radix)) {
    while (std::ssize(room) < merge.ranges - 1) room.push_back(builder.scratch(in.bytes));
    const auto operand = [&](int range) {
      return range == merge.own ? own : room[range < merge.own ? range : range - 1];
    };
    exchange(builder, team, merge, operand);
    Region partial = operand(0);
    for (int range = 1; range < merge.ranges; ++range) {
      const Region result = range == merge.ranges - 1 ? out : range == merge.own ? partial : operand(range);
      builder.reduce(partial, operand(range), result);
      partial = result;
    }
    own = out;
  }
  builder.copy(own, out);
}

void multiplying_allgather(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                           const Region& whole) {
  builder.next_stage();
  for (const Merge& merge : merges_of(team, radix)) {
    exchange(builder, team, merge,
             [&](int range) { return whole.part(blocks.range(merge.start(range), merge.size(range))); });
  }
}

}  // namespace weir::host
