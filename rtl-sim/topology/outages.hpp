// Takes switches and links out of a network, and routes round them.
#pragma once

#include <string_view>

#include "driver/manager/network.hpp"
#include "hw/configuration.hpp"

namespace weir::sim {

// `down` lists switches, as NAME, and links, as NAME:PORT of either end. A host goes with its switch or its
// link, and those that are left are numbered anew. Throws std::invalid_argument if any two of them are cut
// apart.
void take_down(manager::Network& network, std::string_view down, const hw::Configuration& shape);

}  // namespace weir::sim
