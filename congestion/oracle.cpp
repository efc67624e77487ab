#include "congestion/oracle.hpp"

#include <set>

namespace weir::congestion {

std::vector<double> fair_rates(const std::vector<Route>& routes, std::vector<double> capacities) {
  std::vector<std::set<std::size_t>> rising(capacities.size());  // by link
  for (std::size_t flow = 0; flow < routes.size(); ++flow) {
    for (const std::size_t link : routes[flow]) rising[link].insert(flow);
  }
  const auto full_at = [&](std::size_t link) {
    return std::pair(capacities[link] / static_cast<double>(rising[link].size()), link);
  };
  std::set<std::pair<double, std::size_t>> next_full;
  for (std::size_t link = 0; link < capacities.size(); ++link) {
    if (!rising[link].empty()) next_full.insert(full_at(link));
  }

  std::vector<double> rates(routes.size());
  while (!next_full.empty()) {
    const auto [level, full] = *next_full.begin();
    const std::size_t flow = *rising[full].begin();
    rates[flow] = level;
    for (const std::size_t link : routes[flow]) {
      next_full.erase(full_at(link));
      rising[link].erase(flow);
      capacities[link] -= level;
      if (!rising[link].empty()) next_full.insert(full_at(link));
    }
  }
  return rates;
}

}  // namespace weir::congestion
