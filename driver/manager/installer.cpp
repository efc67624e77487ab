#include "driver/manager/installer.hpp"

#include <algorithm>

namespace weir::manager {
namespace {

std::vector<Port> ports_of(const TreeNode& node) {
  std::vector<Port> ports = node.children;
  if (node.parent) ports.push_back(*node.parent);
  return ports;
}

bool lacks(const Footprint& footprint, Holding level, Holding goal) {
  return footprint.holding() < level && level <= goal;
}

}  // namespace

std::uint16_t Footprint::entry_in(SwitchId id) const {
  return entries.at(std::ranges::lower_bound(tree, id, {}, &TreeNode::id) - tree.begin());
}

// Those that are set, and that a group draws on at this level.
std::vector<Pool> Installer::quotas(const Footprint& footprint, Holding level) const {
  std::vector<Pool> pools{{all_switches}};
  if (level == Holding::window) {
    pools.front().port = all_ports;
    for (const TreeNode& node : footprint.tree) pools.push_back({node.id, all_ports});
  }
  std::erase_if(pools, [&](Pool pool) { return inventory_.capacity(pool) == 0; });
  return pools;
}

std::vector<Pool> Installer::shortages(const Footprint& footprint, Holding goal) const {
  std::vector<Pool> pools;
  if (lacks(footprint, Holding::entry, goal)) {
    for (const TreeNode& node : footprint.tree) pools.push_back({node.id});
    for (const Pool pool : quotas(footprint, Holding::entry)) pools.push_back(pool);
  }
  if (lacks(footprint, Holding::window, goal)) {
    for (const TreeNode& node : footprint.tree) {
      for (const Port port : ports_of(node)) pools.push_back({node.id, port});
    }
    for (const Pool pool : quotas(footprint, Holding::window)) pools.push_back(pool);
  }
  std::erase_if(pools, [&](Pool pool) { return !inventory_.is_exhausted(pool); });
  return pools;
}

void Installer::raise(Footprint& footprint, GroupId group, Holding goal) {
  for (const Holding level : {Holding::entry, Holding::window}) {
    if (!lacks(footprint, level, goal)) continue;
    for (const Pool pool : quotas(footprint, level))
      footprint.shares.emplace_back(pool, inventory_.take(pool, group));
  }
  if (lacks(footprint, Holding::entry, goal)) install_entries(footprint, group);
  if (lacks(footprint, Holding::window, goal)) lease_windows(footprint, group);
}

void Installer::lower(Footprint& footprint, Holding keeps) {
  while (!footprint.shares.empty()) {
    const auto [pool, index] = footprint.shares.back();
    if (keeps >= (pool.port ? Holding::window : Holding::entry)) break;
    inventory_.give_back(pool, index);
    footprint.shares.pop_back();
  }
  if (keeps < Holding::window) {
    for (std::size_t node = 0; node < footprint.windows.size(); ++node) {
      for (const PortWindow& lease : footprint.windows[node]) {
        inventory_.give_back({footprint.tree[node].id, lease.port}, lease.window);
      }
    }
    footprint.windows.clear();
  }
  if (keeps < Holding::entry) {
    for (std::size_t node = 0; node < footprint.entries.size(); ++node) {
      inventory_.give_back({footprint.tree[node].id}, footprint.entries[node]);
    }
    footprint.entries.clear();
  }
}

void Installer::install_entries(Footprint& footprint, GroupId group) {
  for (const TreeNode& node : footprint.tree) footprint.entries.push_back(inventory_.take({node.id}, group));
  for (const TreeNode& node : footprint.tree) {
    const auto edge = [&](Port port) {
      const Peer& peer = network_.switches[node.id].peers[port];
      return TreeEdge{port, footprint.entry_in(is_switch(peer) ? peer.id : node.id)};
    };
    std::vector<TreeEdge> children(node.children.size());
    std::ranges::transform(node.children, children.begin(), edge);
    const std::optional<TreeEdge> parent = node.parent ? std::optional(edge(*node.parent)) : std::nullopt;
    write(node.id, group_writes(shape_, footprint.entry_in(node.id), children, parent));
  }
}

void Installer::lease_windows(Footprint& footprint, GroupId group) {
  for (const TreeNode& node : footprint.tree) {
    std::vector<PortWindow>& leases = footprint.windows.emplace_back();
    for (const Port port : ports_of(node)) leases.push_back({port, inventory_.take({node.id, port}, group)});
    write(node.id, window_writes(shape_, footprint.entry_in(node.id), leases));
  }
}

void Installer::write(SwitchId target, const TableWrites& writes) {
  for (const hw::TableWrite& each : writes) management_.write(target, each);
}

}  // namespace weir::manager
