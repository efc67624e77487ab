#include "host-lib/algorithms/trees.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace weir::host {
namespace {

// Cuts the members into ranges of each span in turn. A range is headed by the root if that lies in it, and
// otherwise by its first member. All indices are counted from `origin`.
Branching split_by_spans(const Team& team, int root, const std::vector<int>& spans, int origin) {
  const int self = team.wrapped(team.self - origin);
  const auto real = [&](Subtree tree) {
    return Subtree{team.wrapped(tree.head + origin), team.wrapped(tree.first + origin), tree.members,
                   tree.span};
  };
  Subtree range{team.wrapped(root - origin), 0, team.size()};
  Branching tree{.own = real(range)};
  for (const int span : spans) {
    const Subtree outer = range;
    for (int first = outer.first; first < outer.first + outer.members; first += span) {
      const int members = std::min(span, outer.first + outer.members - first);
      const auto holds = [&](int member) { return member >= first && member < first + members; };
      const Subtree part{holds(outer.head) ? outer.head : first, first, members, span};
      if (holds(self)) range = part;
      if (part.head == outer.head) continue;
      if (self == outer.head) tree.children.push_back(real(part));
      if (self == part.head) tree = {real(outer).head, real(part)};
    }
  }
  return tree;
}

Store store_for(Builder& builder, const Branching& tree, const Blocks& blocks,
                const std::optional<Region>& whole) {
  return whole ? Store(*whole) : Store(builder, blocks, tree.own.first, tree.own.members);
}

// Long messages to several peers share the link, so those of one level wait for those of the wider one
// before.
template <class Send>
void send_by_levels(const Branching& tree, const Send& send) {
  StepIndex earlier = no_step, last = no_step;
  int span = 0;
  for (const Subtree& child : tree.children) {
    if (std::exchange(span, child.span) != child.span) earlier = last;
    if (const StepIndex step = send(child, earlier); step != no_step) last = step;
  }
}

}  // namespace

Branching k_nomial_tree(const Team& team, int root, int radix) {
  return split_by_spans(team, root, powers_below(team.size(), radix), 0);
}

Branching circulant_tree(const Team& team, int root, int radix) {
  return split_by_spans(team, root, circulant_skips(team.size(), radix), root);
}

// The others stand at places from 1 on, and a place's height is its lowest set bit. The second tree moves
// everyone by one place, which turns the leaves into inner nodes.
Branching twin_tree(const Team& team, int root, bool second) {
  const int others = team.size() - 1;
  Branching tree{.own = {team.self, team.self, 1}};
  if (others == 0) return tree;
  const int turn = second ? 1 : 0;
  const auto member_at = [&](int place) {
    const int other = (place - 1 + turn) % others;
    return other < root ? other : other + 1;
  };
  const auto children_of = [&](int place) {
    std::vector<int> places;
    int step = (place & -place) / 2;
    if (step > 0) places.push_back(place - step);
    while (step > 0 && place + step > others) step /= 2;
    if (step > 0) places.push_back(place + step);
    return places;
  };

  std::vector<int> below{static_cast<int>(std::bit_floor(static_cast<unsigned>(others)))};
  if (team.self != root) {
    const int own = ((team.self < root ? team.self : team.self - 1) + others - turn) % others + 1;
    int place = below.front();
    tree.parent = root;
    for (below = children_of(place); place != own; below = children_of(place)) {
      tree.parent = member_at(place);
      place = own < place ? below.front() : below.back();
    }
  }
  for (const int place : below) tree.children.push_back({member_at(place), member_at(place), 1});
  return tree;
}

void tree_bcast(Builder& builder, const Team& team, const Branching& tree, const Region& data) {
  builder.next_stage();
  if (tree.parent) builder.receive(team[*tree.parent], data);
  builder.next_stage();
  send_by_levels(tree, [&](const Subtree& child, StepIndex after) {
    return builder.send(team[child.head], data, after);
  });
}

// The nearest children come first. They are the first to be ready, and adjoin what has been combined so far.
void tree_reduce(Builder& builder, const Team& team, const Branching& tree, const Region& in,
                 const Region& out) {
  std::vector<Subtree> children = tree.children;
  if (builder.ordered()) {
    std::ranges::stable_sort(children, {},
                             [&](const Subtree& child) { return std::abs(child.head - team.self); });
  } else {
    std::ranges::stable_sort(children, {}, &Subtree::members);
  }
  builder.next_stage();
  Region partial = in;
  for (const Subtree& child : children) {
    const Region theirs = builder.scratch(in.bytes);
    builder.receive(team[child.head], theirs);
    const Region result = !tree.parent && &child == &children.back() ? out : theirs;
    const bool is_left = builder.ordered() && child.head < team.self;
    builder.reduce(is_left ? theirs : partial, is_left ? partial : theirs, result);
    partial = result;
  }
  builder.next_stage();
  if (tree.parent) {
    builder.send(team[*tree.parent], partial);
  } else {
    builder.copy(partial, out);
  }
}

void tree_gather(Builder& builder, const Team& team, const Branching& tree, const Blocks& blocks,
                 const Region& own, const std::optional<Region>& whole) {
  builder.next_stage();
  if (tree.parent && tree.children.empty()) {
    builder.send(team[*tree.parent], own);
    return;
  }
  const Store store = store_for(builder, tree, blocks, whole);
  builder.copy(own, store[blocks[team.self]]);
  for (const Subtree& child : tree.children) {
    for (const Extent part : blocks.cyclic(child.first, child.members)) {
      builder.receive(team[child.head], store[part]);
    }
  }
  if (!tree.parent) return;
  for (const Extent part : blocks.cyclic(tree.own.first, tree.own.members)) {
    builder.send(team[*tree.parent], store[part]);
  }
}

void tree_scatter(Builder& builder, const Team& team, const Branching& tree, const Blocks& blocks,
                  const std::optional<Region>& whole, const Region& own) {
  builder.next_stage();
  if (tree.parent && tree.children.empty()) {
    builder.receive(team[*tree.parent], own);
    return;
  }
  const Store store = store_for(builder, tree, blocks, whole);
  for (const Extent part : blocks.cyclic(tree.own.first, tree.own.members)) {
    if (tree.parent) builder.receive(team[*tree.parent], store[part]);
  }
  send_by_levels(tree, [&](const Subtree& child, StepIndex after) {
    const auto [head, tail] = blocks.cyclic(child.first, child.members);
    const StepIndex first = builder.send(team[child.head], store[head], after);
    return tail.bytes > 0 ? builder.send(team[child.head], store[tail], after) : first;
  });
  builder.copy(store[blocks[team.self]], own);
}

void tree_fan_in(Builder& builder, const Team& team, const Branching& tree) {
  for (const Subtree& child : tree.children) builder.expect_signal(team[child.head]);
  builder.fence();
  if (tree.parent) builder.signal(team[*tree.parent]);
}

void tree_fan_out(Builder& builder, const Team& team, const Branching& tree) {
  if (tree.parent) builder.expect_signal(team[*tree.parent]);
  builder.fence();
  for (const Subtree& child : tree.children) builder.signal(team[child.head]);
}

}  // namespace weir::host
