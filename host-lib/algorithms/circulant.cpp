#include "host-lib/algorithms/circulant.hpp"

#include <algorithm>

namespace weir::host {

// A member holds partial results for a range of blocks that starts with its own. In each round it keeps one
// skip's worth, and hands the rest to the members whose ranges those are.
void circulant_reduce_scatter(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                              const Region& in, const Region& own) {
  builder.next_stage();
  const std::vector<int> skips = circulant_skips(team.size(), radix);
  if (skips.empty()) return builder.copy(in, own);
  const Store partials(builder, blocks, team.self, skips.front());
  Store held(in);
  int range = team.size();
  for (const int skip : skips) {
    for (int distance = skip; distance < range; distance += skip) {
      for (const Extent part : blocks.cyclic(team.self + distance, std::min(skip, range - distance))) {
        builder.send(team[team.self + distance], held[part]);
      }
    }
    for (int distance = skip; distance < range; distance += skip) {
      const int count = std::min(skip, range - distance);
      const bool is_first = range == team.size() && distance == skip,
                 is_last = skip == 1 && distance == range - 1;
      for (const Extent part : blocks.cyclic(team.self, count)) {
        const Region theirs = is_first ? partials[part] : builder.scratch(part.bytes);
        builder.receive(team[team.self - distance], theirs);
        builder.reduce(held[part], theirs, is_last ? own.part({0, part.bytes}) : partials[part]);
      }
      if (!is_first) continue;
      for (const Extent part : blocks.cyclic(team.self + count, skip - count)) {
        builder.copy(held[part], partials[part]);
      }
      held = partials;
    }
    range = skip;
  }
}

// The same rounds backwards.
void circulant_allgather(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                         const Region& whole) {
  builder.next_stage();
  std::vector<int> skips = circulant_skips(team.size(), radix);
  while (!skips.empty()) {
    const int skip = skips.back();
    skips.pop_back();
    const int range = skips.empty() ? team.size() : skips.back();
    for (int distance = skip; distance < range; distance += skip) {
      const int count = std::min(skip, range - distance);
      for (const Extent part : blocks.cyclic(team.self, count)) {
        builder.send(team[team.self - distance], whole.part(part));
      }
      for (const Extent part : blocks.cyclic(team.self + distance, count)) {
        builder.receive(team[team.self + distance], whole.part(part));
      }
    }
  }
}

}  // namespace weir::host
