// From a platform's topology keys to a wired, routed network with ranks on its hosts.
#pragma once

#include <cstdint>
#include <string>

#include "driver/manager/network.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::sim {

// `placement` is "packed", "random" or the name of a file. The routes are checked for deadlock.
// Throws std::invalid_argument, with a message for the user, if the keys or a file describe no such network.
manager::Network build_network(const Platform& platform, Rank ranks, const std::string& placement = "packed",
                               std::uint64_t seed = 1, Rank ranks_per_host = 1, unsigned least_sites = 0);

}  // namespace weir::sim
