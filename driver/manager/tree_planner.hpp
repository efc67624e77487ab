// Chooses the tree over which a group reduces and multicasts.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "driver/manager/distances.hpp"
#include "driver/manager/inventory.hpp"

namespace weir::manager {

// A tree where it crosses one switch.
struct TreeNode {
  SwitchId id;
  std::vector<Port> children;  // sorted; they lead to hosts or to switches
  std::optional<Port> parent;
};

// Sorted by switch.
using Tree = std::vector<TreeNode>;

// The root is a switch whose farthest member is nearest, and every member reaches it by a shortest path. In a
// fat tree that is a lowest common ancestor. Load decides among the roots and the paths that remain.
class TreePlanner {
 public:
  TreePlanner(const Network& network, const Inventory& inventory);

  // `hosts` are two or more, and distinct. The tree avoids full tables, and full ports if it is to stream.
  Tree plan(std::span<const HostId> hosts, bool streams);

  // Later plans keep away from a tree between these two calls.
  void add_load(const Tree& tree);
  void remove_load(const Tree& tree);

 private:
  // Between equal loads the older is chosen, so that groups made together, which run together, part ways.
  struct Load {
    unsigned trees = 0;
    std::uint64_t newest = 0;
    auto operator<=>(const Load&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the 0
  };

  // What plan() knows about a switch while it grows one tree.
  struct Mark {
    std::optional<std::size_t> node;
    unsigned suitors = 0;  // switches of the tree that could have it as their parent
    std::optional<SwitchId> last_suitor;
  };

  // Shortages, the busiest link's load, all links' load, size, the newest neighbour, the root's load.
  using Cost = std::tuple<unsigned, unsigned, std::uint64_t, std::size_t, std::uint64_t, Load>;

  const std::vector<Distance>& distances(SwitchId origin, Way way);
  std::vector<SwitchId> central_switches(const Tree& edge);
  Tree grow(Tree tree, SwitchId root, bool streams);
  [[nodiscard]] bool can_be_parent(const Peer& peer, Distance depth,
                                   const std::vector<Distance>& depths) const;
  [[nodiscard]] Port choose_parent(SwitchId child, const std::vector<Distance>& depths, bool streams) const;
  [[nodiscard]] Cost cost(const Tree& tree, SwitchId root, bool streams) const;
  template <typename Visit>
  void for_each_load(const Tree& tree, Visit visit);

  const Network& network_;
  const Inventory& inventory_;
  std::vector<std::vector<Distance>> up_, down_;  // by origin; each is filled at its first use
  std::vector<Load> switch_loads_;
  std::vector<std::vector<Load>> link_loads_;  // by switch and port, alike at both ends
  std::vector<Mark> marks_;
  std::uint64_t trees_added_ = 0;
};

}  // namespace weir::manager
