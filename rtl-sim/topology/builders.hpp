// One builder for each kind of topology. Each wires and routes a network of at least `hosts` hosts, or throws
// std::invalid_argument. `hosts` is at least 1 and fits the route table.
#pragma once

#include "driver/manager/network.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::sim {

manager::Network build_fat_tree(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts);
manager::Network build_torus(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts);
manager::Network build_dragonfly(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts);
manager::Network build_graph(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts);

// Of the torus that build_torus() makes. Hosts are numbered along the first side first.
std::vector<unsigned> torus_sides(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts);

// Calls the builder of keys.kind for `ranks` or keys.hosts, and checks its routes. It places no ranks.
manager::Network build_topology(const TopologyKeys& keys, const hw::Configuration& shape, Rank ranks);

}  // namespace weir::sim
