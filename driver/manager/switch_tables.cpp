#include "driver/manager/switch_tables.hpp"

#include <algorithm>
#include <bit>

namespace weir::manager {
namespace {

hw::PortSet bit(Port port) { return hw::PortSet().set(port); }

// Plans the reduction of some children, which has `levels` of ALUs to finish in. Returns its tap.
std::uint16_t plan_subtree(const hw::Configuration& shape, std::span<const TreeEdge> children,
                           std::span<hw::Plan> plans, unsigned levels) {
  if (children.size() == 1) {
    plans.front().late = levels > 0;
    return children.front().port;
  }
  const std::size_t half = (children.size() + 1) / 2;
  hw::Plan& node = plans[half];
  node.uses_alu = true;
  node.left = plan_subtree(shape, children.first(half), plans.first(half), levels - 1);
  node.right = plan_subtree(shape, children.subspan(half), plans.subspan(half), levels - 1);
  return shape.ports + children[half].port;
}

void clear_ring(TableWrites& writes, std::uint16_t entry, bool windowed, unsigned slots) {
  for (unsigned position = 0; position < slots; ++position) {
    writes.push_back({0, hw::ClearSlotRow{{static_cast<std::uint16_t>(position), windowed, entry}}});
  }
}

}  // namespace

// A router input keeps one cell ready for the next flit.
unsigned vc_buffer_flits(const hw::Configuration& shape, unsigned vcs) {
  return (shape.buffer_flits - 1) / vcs;
}

TableWrites routing_writes(const Switch& target, const hw::Configuration& shape, unsigned vcs) {
  const hw::PortSet all = ~hw::PortSet() >> (hw::max_ports - shape.ports);
  const auto buffer = static_cast<std::uint16_t>(vc_buffer_flits(shape, vcs));
  TableWrites writes;
  for (std::size_t host = 0; host < target.routes.size(); ++host) {
    writes.push_back({all, hw::RouteRow{static_cast<std::uint16_t>(host), target.routes[host]}});
  }
  for (std::uint16_t vc = 0; vc < static_cast<std::uint16_t>(vcs); ++vc) {
    writes.push_back({all, hw::CreditsRow{vc, buffer}});
    for (Port output = 0; output < static_cast<Port>(shape.ports); ++output) {
      writes.push_back({all, hw::TurnRow{vc, output, 0}});
    }
  }
  for (const Turn& turn : target.turns) {
    writes.push_back({bit(turn.input), hw::TurnRow{turn.vc, turn.output, turn.next_vc}});
  }
  return writes;
}

TableWrites capacity_writes(const hw::Configuration& shape, std::size_t first_link, std::uint16_t rate) {
  TableWrites writes;
  for (Port port = 0; port < static_cast<Port>(shape.ports); ++port)
    writes.push_back({bit(port), hw::CapacityRow{name_of_link(first_link + port), rate}});
  return writes;
}

TableWrites group_writes(const hw::Configuration& shape, std::uint16_t entry,
                         std::span<const TreeEdge> children, std::optional<TreeEdge> parent) {
  std::vector<TreeEdge> sorted(children.begin(), children.end());
  std::ranges::sort(sorted, {}, &TreeEdge::port);
  std::vector<hw::Plan> plans(sorted.size());
  hw::Branch branch{.parent = parent ? parent->port : Port{0},
                    .is_root = !parent,
                    .levels = static_cast<std::uint16_t>(std::bit_width(sorted.size() - 1))};
  const std::uint16_t reduced = plan_subtree(shape, sorted, plans, branch.levels);

  TableWrites writes;
  for (std::size_t child = 0; child < sorted.size(); ++child) {
    branch.children |= bit(sorted[child].port);
    plans[child].result = parent ? parent->port : reduced;
    plans[child].peer_entry = sorted[child].peer_entry;
    writes.push_back({bit(sorted[child].port), hw::PlanRow{entry, plans[child]}});
  }
  if (parent) {
    writes.push_back(
        {bit(parent->port), hw::PlanRow{entry, {.result = reduced, .peer_entry = parent->peer_entry}}});
  }
  writes.push_back({0, hw::GroupRow{entry, branch}});
  clear_ring(writes, entry, false, shape.group_slots);
  return writes;
}

TableWrites window_writes(const hw::Configuration& shape, std::uint16_t entry,
                          std::span<const PortWindow> windows) {
  TableWrites writes;
  for (const PortWindow& lease : windows)
    writes.push_back({bit(lease.port), hw::WindowRow{entry, lease.window}});
  clear_ring(writes, entry, true, shape.window_slots);
  return writes;
}

}  // namespace weir::manager
