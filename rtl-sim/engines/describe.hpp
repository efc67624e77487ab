// Packets in words.
#pragma once

#include <string>

#include "rtl-sim/engines/packet.hpp"

namespace weir::sim {

std::string describe(const Packet& packet);

}  // namespace weir::sim
