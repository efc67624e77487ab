// Max-min fair rates by water-filling. It shares no code and no method with the protocol that it judges.
#pragma once

#include <cstddef>
#include <vector>

namespace weir::congestion {

// The links that a flow or a tree loads, each once.
using Route = std::vector<std::size_t>;

// All rates rise together, and a flow stops when one of its links is full. Every route has a link.
std::vector<double> fair_rates(const std::vector<Route>& routes, std::vector<double> capacities);

}  // namespace weir::congestion
