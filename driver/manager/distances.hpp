// How many links lie between switches.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "driver/manager/network.hpp"

namespace weir::manager {

using Distance = std::uint16_t;
inline constexpr Distance unreachable = std::numeric_limits<Distance>::max();

constexpr bool is_switch(const Peer& peer) { return peer.kind == Peer::Kind::switch_port; }

// Over any links, or over those by which a tree can go up from the origin, or down from it.
enum class Way : std::uint8_t { any, up, down };

// By switch.
std::vector<Distance> distances_from(const Network& network, SwitchId origin, Way way = Way::any);

}  // namespace weir::manager
