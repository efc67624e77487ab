// Trees, and the four collectives that run along one.
//
// Cost of a radix-k tree: ceil(log_k P) levels, in each of which a parent serves k - 1 children.
#pragma once

#include <optional>

#include "host-lib/algorithms/task.hpp"

namespace weir::host {

// A member, and the cyclic range of members below it, itself included.
struct Subtree {
  int head, first, members;
  int span = 0;  // the same for siblings of one level
};

// One member's place in a tree.
struct Branching {
  std::optional<int> parent;
  Subtree own;
  std::vector<Subtree> children;  // the widest level first
};

// Subtrees are aligned ranges of k^i members, wherever the root is, so they keep rank order and follow the
// network's own groups. Source: Wilkins et al., Cluster 2023.
Branching k_nomial_tree(const Team& team, int root, int radix);

// The edges of Träff's circulant graph that lead to the root. Subtrees are as even as can be.
Branching circulant_tree(const Team& team, int root, int radix);

// One of two binary trees below the root. No member has children in both, so with half of a vector in each,
// every link carries the vector once. Source: Sanders, Speck and Träff, 2009.
Branching twin_tree(const Team& team, int root, bool second);

void tree_bcast(Builder& builder, const Team& team, const Branching& tree, const Region& data);
void tree_reduce(Builder& builder, const Team& team, const Branching& tree, const Region& in,
                 const Region& out);

// `whole` is room for all blocks. The root has it; another member may.
void tree_gather(Builder& builder, const Team& team, const Branching& tree, const Blocks& blocks,
                 const Region& own, const std::optional<Region>& whole);
void tree_scatter(Builder& builder, const Team& team, const Branching& tree, const Blocks& blocks,
                  const std::optional<Region>& whole, const Region& own);

// The two halves of a barrier.
void tree_fan_in(Builder& builder, const Team& team, const Branching& tree);
void tree_fan_out(Builder& builder, const Team& team, const Branching& tree);

inline std::optional<Region> only_if(bool has, const Region& region) {
  return has ? std::optional(region) : std::nullopt;
}

}  // namespace weir::host
