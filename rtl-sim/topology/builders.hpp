// One builder for each kind of topology. Each wires and routes a network of at least `hosts` hosts, or throws
// std::invalid_argument. `hosts` is at least 1 and fits the route table.
#pragma once

#include "driver/manager/network.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::sim {

manager::Network build_fat_tree(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts);

}  // namespace weir::sim
