// Deadlock-free routes for any connected network.
//
// Switches are ranked by their distance from a central one, so that each hop leads up or down. A packet moves
// up a virtual channel whenever it turns from down to up (a valley), and no channel can then hold a cycle.
// Each host gets the first of these that has fewer valleys than there are channels: the least loaded shortest
// paths, the shortest paths with the fewest valleys, or up*/down* paths, which have none but may be longer.
#pragma once

#include <cstddef>

#include "driver/manager/network.hpp"

namespace weir::sim {

// Sets routes, turns and channels, at most `max_vcs`. Returns how many hosts are reached by up*/down* paths.
std::size_t route_graph(manager::Network& network, unsigned max_vcs);

}  // namespace weir::sim
