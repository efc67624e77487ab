// Flows that start at the moments of a Poisson process, between ranks that are drawn anew each time.
#pragma once

#include "rtl-sim/traffic/workload.hpp"

namespace weir::traffic {

inline constexpr double max_arrivals = 20e6;

// The load is of payload: the flows' bytes over what all ranks' links could carry in `time`.
double expected_flows(const Arrivals& arrivals, Rank ranks, double link_rate, Picoseconds time);

Flows draw_flows(const Arrivals& arrivals, Rank ranks, double link_rate, Picoseconds time, Random random);

}  // namespace weir::traffic
