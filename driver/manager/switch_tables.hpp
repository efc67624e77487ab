// The register writes that set a switch up.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "driver/manager/network.hpp"
#include "hw/configuration.hpp"

namespace weir::manager {

using TableWrites = std::vector<hw::TableWrite>;

// The flits of a router input that each of `vcs` virtual channels may fill.
unsigned vc_buffer_flits(const hw::Configuration& shape, unsigned vcs);

// The names of links in bids. They repeat only in a network of over 65,535.
constexpr std::uint16_t name_of_link(std::size_t number) { return 1 + number % 0xffff; }

// Gives each output its name, from port 0's number on, and the rate that it shares out.
TableWrites capacity_writes(const hw::Configuration& shape, std::size_t first_link, std::uint16_t rate);

// Routes, turns and credits, written once after reset.
TableWrites routing_writes(const Switch& target, const hw::Configuration& shape, unsigned vcs);

// An edge of a group's tree, seen from one switch.
struct TreeEdge {
  Port port;
  std::uint16_t
      peer_entry;  // the group's entry in the switch across the link; towards a host, in this switch
};

// Installs a group. Its children are reduced as a balanced tree over their sorted ports, the larger half
// first.
TableWrites group_writes(const hw::Configuration& shape, std::uint16_t entry,
                         std::span<const TreeEdge> children, std::optional<TreeEdge> parent);

struct PortWindow {
  Port port;
  std::uint16_t window;
};

// Gives an installed group a window on each of its ports, the parent's included.
TableWrites window_writes(const hw::Configuration& shape, std::uint16_t entry,
                          std::span<const PortWindow> windows);

}  // namespace weir::manager
