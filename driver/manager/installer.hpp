// Puts groups into the switches of their trees, and takes them out again.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "driver/manager/inventory.hpp"
#include "driver/manager/protocol.hpp"
#include "driver/manager/switch_tables.hpp"
#include "driver/manager/tree_planner.hpp"

namespace weir::manager {

// A group's tree and what it holds there.
struct Footprint {
  Tree tree;
  std::vector<std::uint16_t> entries;                  // by node, or empty
  std::vector<std::vector<PortWindow>> windows;        // by node, or empty
  std::vector<std::pair<Pool, std::uint16_t>> shares;  // of quotas

  [[nodiscard]] Holding holding() const {
    return !windows.empty() ? Holding::window : !entries.empty() ? Holding::entry : Holding::nothing;
  }

  // The switch must be on the tree, and the group must hold its entries.
  [[nodiscard]] std::uint16_t entry_in(SwitchId id) const;
};

class Installer {
 public:
  Installer(const Network& network, const hw::Configuration& shape, Inventory& inventory,
            ManagementNetwork& management)
      : network_(network), shape_(shape), inventory_(inventory), management_(management) {}

  // The exhausted pools that keep a group from `goal`: tables first, then ports.
  [[nodiscard]] std::vector<Pool> shortages(const Footprint& footprint, Holding goal) const;

  // There must be no shortage.
  void raise(Footprint& footprint, GroupId group, Holding goal);

  // Writes nothing: a switch acts on an entry or a window only when a segment names it.
  void lower(Footprint& footprint, Holding keeps);

 private:
  [[nodiscard]] std::vector<Pool> quotas(const Footprint& footprint, Holding level) const;
  void install_entries(Footprint& footprint, GroupId group);
  void lease_windows(Footprint& footprint, GroupId group);
  void write(SwitchId target, const TableWrites& writes);

  const Network& network_;
  const hw::Configuration& shape_;
  Inventory& inventory_;
  ManagementNetwork& management_;
};

}  // namespace weir::manager
