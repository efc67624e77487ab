#include "host-lib/algorithms/circulant.hpp"

#include <algorithm>

namespace weir::host {
namespace {

using Parts = std::array<Extent, 2>;

bool is_joined(const Builder& builder, const Parts& parts) {
  return parts[0].bytes > 0 && parts[1].bytes > 0 &&
         builder.weighed(parts[0].bytes + parts[1].bytes) <= longest_joined;
}

// The one or two messages that carry the parts.
std::array<Region, 2> messages_of(Builder& builder, const Store& store, const Parts& parts) {
  if (is_joined(builder, parts)) return {builder.packed({store[parts[0]], store[parts[1]]})};
  return {store[parts[0]], store[parts[1]]};
}

// Gives where each part arrives: in its place in the store, if there is one and the parts come apart.
std::array<Region, 2> receive_parts(Builder& builder, int peer, const Parts& parts, const Store* store) {
  if (store != nullptr && !is_joined(builder, parts)) {
    for (const Extent part : parts) builder.receive(peer, (*store)[part]);
    return {(*store)[parts[0]], (*store)[parts[1]]};
  }
  const Region room = builder.scratch(parts[0].bytes + parts[1].bytes);
  const std::array arrivals{room.part({0, parts[0].bytes}), room.part({parts[0].bytes, parts[1].bytes})};
  for (const Region& message : is_joined(builder, parts) ? std::array<Region, 2>{room} : arrivals)
    builder.receive(peer, message);
  return arrivals;
}

}  // namespace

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
    builder.next_round();
    for (int distance = skip; distance < range; distance += skip) {
      const Parts parts = blocks.cyclic(team.self + distance, std::min(skip, range - distance));
      for (const Region& message : messages_of(builder, held, parts))
        builder.send(team[team.self + distance], message);
    }
    for (int distance = skip; distance < range; distance += skip) {
      const int count = std::min(skip, range - distance);
      const bool is_first = range == team.size() && distance == skip,
                 is_last = skip == 1 && distance == range - 1;
      const Parts parts = blocks.cyclic(team.self, count);
      const auto theirs =
          receive_parts(builder, team[team.self - distance], parts, is_first ? &partials : nullptr);
      for (const int half : {0, 1}) {
        builder.reduce(held[parts[half]], theirs[half],
                       is_last ? own.part({0, parts[half].bytes}) : partials[parts[half]]);
      }
      if (!is_first) continue;
      for (const Extent part : blocks.cyclic(team.self + count, skip - count))
        builder.copy(held[part], partials[part]);
      held = partials;
    }
    range = skip;
  }
}

// The same rounds backwards.
void circulant_allgather(Builder& builder, const Team& team, int radix, const Blocks& blocks,
                         const Region& whole) {
  builder.next_stage();
  const Store store(whole);
  std::vector<int> skips = circulant_skips(team.size(), radix);
  while (!skips.empty()) {
    const int skip = skips.back();
    skips.pop_back();
    const int range = skips.empty() ? team.size() : skips.back();
    builder.next_round();
    std::array<Region, 2> own;
    for (int distance = skip; distance < range; distance += skip) {
      const int count = std::min(skip, range - distance);
      if (distance == skip || count < skip)
        own = messages_of(builder, store, blocks.cyclic(team.self, count));
      for (const Region& message : own) builder.send(team[team.self - distance], message);
      const Parts parts = blocks.cyclic(team.self + distance, count);
      const auto theirs = receive_parts(builder, team[team.self + distance], parts, &store);
      for (const int half : {0, 1}) builder.copy(theirs[half], store[parts[half]]);
    }
  }
}

}  // namespace weir::host
