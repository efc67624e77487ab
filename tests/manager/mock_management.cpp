#include "tests/manager/mock_management.hpp"

#include <algorithm>
#include <stdexcept>

namespace weir::test {
namespace {

using manager::Peer;
using manager::Port;
using manager::SwitchPort;

std::vector<Port> ports_in(const hw::PortSet& set) {
  std::vector<Port> ports;
  hw::for_each_port(set, [&](unsigned port) { ports.push_back(port); });
  return ports;
}

void require(bool holds, const char* fault) {
  if (!holds) throw std::logic_error(fault);
}

}  // namespace

void MockManagement::write(manager::SwitchId target, const hw::TableWrite& write) {
  ++writes;
  if (const auto* group = std::get_if<hw::GroupRow>(&write.row)) {
    Entry& entry = entries_[{target, group->entry}];
    entry.branch = group->branch;
    entry.serial = writes;
    entries_used = std::max(entries_used, group->entry + 1U);
  }
  for (const Port port : ports_in(write.ports)) {
    if (const auto* plan = std::get_if<hw::PlanRow>(&write.row)) {
      entries_[{target, plan->entry}].peer_entries[port] = plan->plan.peer_entry;
    } else if (const auto* lease = std::get_if<hw::WindowRow>(&write.row)) {
      Entry& entry = entries_.at({target, lease->entry});
      entry.windows[port] = lease->window;
      lessees_[{{target, port}, lease->window}] = entry.serial;
      windows_used = std::max(windows_used, lease->window + 1U);
    }
  }
}

MockManagement::Row MockManagement::across(Row row, Port port) const {
  const Peer& peer = network_.switches.at(row.first).peers.at(port);
  require(peer.kind == Peer::Kind::switch_port, "an edge of the tree is no link");
  const Row far{peer.id, entries_.at(row).peer_entries.at(port)};
  require(entries_.at(far).peer_entries.at(peer.port) == row.second,
          "the ends of an edge name different entries");
  return far;
}

void MockManagement::descend(Row row, unsigned depth, InstalledTree& tree) const {
  require(depth < network_.switches.size(), "the tree has a cycle");
  tree.depth = std::max(tree.depth, depth);
  const Entry& entry = entries_.at(row);
  const hw::Branch& branch = entry.branch;
  for (const Port port : ports_in(branch.children | hw::PortSet().set(branch.parent, !branch.is_root))) {
    tree.has_windows = tree.has_windows && entry.windows.contains(port) &&
                       lessees_.at({{row.first, port}, entry.windows.at(port)}) == entry.serial;
  }
  require(branch.children != 0, "a switch of the tree has no child");
  for (const Port port : ports_in(branch.children)) {
    const Peer& peer = network_.switches[row.first].peers.at(port);
    if (peer.kind == Peer::Kind::host) {
      require(entry.peer_entries.at(port) == row.second, "results would reach a host under another entry");
      tree.hosts.insert(peer.id);
      continue;
    }
    const Row child = across(row, port);
    const hw::Branch& below = entries_.at(child).branch;
    require(!below.is_root && below.parent == peer.port, "a child has another parent");
    tree.links.insert(std::min(SwitchPort{row.first, port}, SwitchPort{peer.id, peer.port}));
    descend(child, depth + 1, tree);
  }
}

InstalledTree MockManagement::tree(Rank member, std::uint16_t entry) const {
  Row row{network_.hosts.at(network_.placement.at(member)).id, entry};
  for (std::size_t steps = 0; !entries_.at(row).branch.is_root; ++steps) {
    require(steps < network_.switches.size(), "the tree has no root");
    row = across(row, entries_.at(row).branch.parent);
  }
  const Entry& root = entries_.at(row);
  InstalledTree tree{root.serial, row.first, static_cast<unsigned>(root.branch.children.count())};
  descend(row, 0, tree);
  return tree;
}

}  // namespace weir::test
