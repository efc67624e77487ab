#include "driver/manager/tree_planner.hpp"

#include <algorithm>
#include <utility>

namespace weir::manager {
namespace {

// Roots are tried, the least loaded first, until their trees have this many switches together.
constexpr std::size_t search_budget = 2048;

// The switches at which the hosts hang, with no parents yet.
Tree edge_of(const Network& network, std::span<const HostId> hosts) {
  std::vector<SwitchPort> ports;
  ports.reserve(hosts.size());
  for (const HostId host : hosts) ports.push_back(network.hosts[host]);
  std::ranges::sort(ports);
  Tree edge;
  for (const SwitchPort& port : ports) {
    if (edge.empty() || edge.back().id != port.id) edge.push_back({.id = port.id});
    edge.back().children.push_back(port.port);
  }
  return edge;
}

}  // namespace

TreePlanner::TreePlanner(const Network& network, const Inventory& inventory)
    : network_(network),
      inventory_(inventory),
      up_(network.switches.size()),
      down_(network.switches.size()),
      switch_loads_(network.switches.size()),
      marks_(network.switches.size()) {
  for (const Switch& each : network.switches) link_loads_.emplace_back(each.peers.size());
}

Tree TreePlanner::plan(std::span<const HostId> hosts, bool streams) {
  const Tree edge = edge_of(network_, hosts);
  Tree best;
  Cost best_cost;
  std::size_t spent = 0;
  for (const SwitchId root : central_switches(edge)) {
    Tree tree = grow(edge, root, streams);
    spent += tree.size();
    if (const Cost tree_cost = cost(tree, root, streams); best.empty() || tree_cost < best_cost) {
      best = std::move(tree);
      best_cost = tree_cost;
    }
    if (spent >= search_budget) break;
  }
  std::ranges::sort(best, {}, &TreeNode::id);
  for (TreeNode& node : best) std::ranges::sort(node.children);
  return best;
}

const std::vector<Distance>& TreePlanner::distances(SwitchId origin, Way way) {
  std::vector<Distance>& known = (way == Way::up ? up_ : down_)[origin];
  if (known.empty()) known = distances_from(network_, origin, way);
  return known;
}

// None of them can have a single child: that child would be nearer to every member.
std::vector<SwitchId> TreePlanner::central_switches(const Tree& edge) {
  std::vector<Distance> farthest(network_.switches.size());
  for (const TreeNode& node : edge) {
    std::ranges::transform(farthest, distances(node.id, Way::up), farthest.begin(),
                           [](Distance a, Distance b) { return std::max(a, b); });
  }
  const Distance least = std::ranges::min(farthest);
  std::vector<SwitchId> central;
  for (SwitchId id = 0; id < farthest.size(); ++id) {
    if (farthest[id] == least) central.push_back(id);
  }
  std::ranges::sort(central, {}, [&](SwitchId id) {
    return std::tuple(inventory_.is_exhausted({id}), switch_loads_[id], id);
  });
  return central;
}

// Gives the switches their parents a layer at a time, the deepest first.
Tree TreePlanner::grow(Tree tree, SwitchId root, bool streams) {
  const std::vector<Distance>& depths = distances(root, Way::down);
  std::vector<std::vector<SwitchId>> layers;
  std::vector<SwitchId> courted;
  const auto enter = [&](std::size_t node) {
    const SwitchId id = tree[node].id;
    marks_[id].node = node;
    if (layers.size() <= depths[id]) layers.resize(depths[id] + 1);
    layers[depths[id]].push_back(id);
  };
  for (std::size_t node = 0; node < tree.size(); ++node) enter(node);

  for (std::size_t depth = layers.size() - 1; depth > 0; --depth) {
    for (const SwitchId child : layers[depth]) {
      for (const Peer& peer : network_.switches[child].peers) {
        if (!can_be_parent(peer, depths[child], depths)) continue;
        Mark& mark = marks_[peer.id];
        if (std::exchange(mark.last_suitor, child) == child) continue;  // a parallel link
        if (mark.suitors++ == 0) courted.push_back(peer.id);
      }
    }
    for (const SwitchId child : layers[depth]) {
      const Port up = choose_parent(child, depths, streams);
      const Peer& parent = network_.switches[child].peers[up];
      if (!marks_[parent.id].node) {
        tree.push_back({.id = parent.id});
        enter(tree.size() - 1);
      }
      tree[*marks_[child].node].parent = up;
      tree[*marks_[parent.id].node].children.push_back(parent.port);
    }
  }

  for (const SwitchId id : courted) marks_[id] = {};
  for (const TreeNode& node : tree) marks_[node.id] = {};
  return tree;
}

bool TreePlanner::can_be_parent(const Peer& peer, Distance depth, const std::vector<Distance>& depths) const {
  return is_switch(peer) && peer.port < network_.child_ports && depths[peer.id] < depth;
}

// Paths merge as early as they can, which keeps the tree small; load decides only between equals.
Port TreePlanner::choose_parent(SwitchId child, const std::vector<Distance>& depths, bool streams) const {
  const std::vector<Peer>& peers = network_.switches[child].peers;
  const auto price = [&](Port port) {
    const SwitchId parent = peers[port].id;
    const Mark& mark = marks_[parent];
    const bool is_short =
        inventory_.is_exhausted({parent}) ||
        (streams && (inventory_.is_exhausted({child, port}) || inventory_.is_exhausted({parent, all_ports})));
    const Load& link = link_loads_[child][port];
    return std::tuple(is_short, !mark.node, -static_cast<int>(mark.suitors), link.trees,
                      switch_loads_[parent].trees, link.newest);
  };
  std::optional<Port> best;
  for (Port port = 0; port < static_cast<Port>(peers.size()); ++port) {
    if (!can_be_parent(peers[port], depths[child], depths)) continue;
    if (!best || price(port) < price(*best)) best = port;
  }
  return best.value();
}

TreePlanner::Cost TreePlanner::cost(const Tree& tree, SwitchId root, bool streams) const {
  unsigned shortages = 0, busiest = 0;
  std::uint64_t total = 0, newest = 0;
  for (const TreeNode& node : tree) {
    shortages += inventory_.is_exhausted({node.id});
    shortages += streams && inventory_.is_exhausted({node.id, all_ports});
    if (!node.parent) continue;
    shortages += streams && inventory_.is_exhausted({node.id, node.parent});
    const Load& link = link_loads_[node.id][*node.parent];
    busiest = std::max(busiest, link.trees);
    total += link.trees;
    newest = std::max(newest, link.newest);
  }
  return {shortages, busiest, total, tree.size(), newest, switch_loads_[root]};
}

template <typename Visit>
void TreePlanner::for_each_load(const Tree& tree, Visit visit) {
  for (const TreeNode& node : tree) {
    visit(switch_loads_[node.id]);
    if (!node.parent) continue;
    const Peer& parent = network_.switches[node.id].peers[*node.parent];
    visit(link_loads_[node.id][*node.parent]);
    visit(link_loads_[parent.id][parent.port]);
  }
}

void TreePlanner::add_load(const Tree& tree) {
  ++trees_added_;
  for_each_load(tree, [&](Load& load) { load = {load.trees + 1, trees_added_}; });
}

void TreePlanner::remove_load(const Tree& tree) {
  for_each_load(tree, [](Load& load) { --load.trees; });
}

}  // namespace weir::manager
