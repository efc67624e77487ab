// What rate control and the packets of the simulator have in common.
#pragma once

#include <cstdint>
#include <limits>

namespace weir::congestion {

using Cycle = std::int64_t;
inline constexpr Cycle never = std::numeric_limits<Cycle>::max();

// What the baselines keep in a packet's spare header bits. They have no RTL, so only the fast engine carries
// it.
struct Marks {
  std::uint32_t flow = 0;  // at its source; 0 if no one listens
  float congestion = 0;    // the worst on the way so far
};

}  // namespace weir::congestion
