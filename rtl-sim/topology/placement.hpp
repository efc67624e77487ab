// Which host each rank runs on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "driver/manager/network.hpp"

namespace weir::sim {

// `placement` is "packed", "random" or the name of a file. There are no fewer hosts than ranks.
std::vector<manager::HostId> place_ranks(const std::string& placement, Rank ranks, std::size_t hosts,
                                         std::uint64_t seed);

}  // namespace weir::sim
