#include "congestion/oracle.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace weir::congestion {
namespace {

TEST(Oracle, GivesWhatOneBottleneckLeavesToTheNext) {
  EXPECT_THAT(fair_rates({{0}, {0}, {0, 1}, {1}, {2}}, {0.9, 1, 5}),
              testing::Pointwise(testing::DoubleNear(1e-12), {0.3, 0.3, 0.3, 0.7, 5.}));
}

// Rates are max-min fair if and only if they fit, and each flow is a fastest on some full link.
TEST(Oracle, GivesEveryFlowABottleneck) {
  constexpr std::size_t links = 12;
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<double> capacities(links), loads(links), fastest(links);
    for (double& capacity : capacities) capacity = 1 + random() % 4;
    std::vector<Route> routes(1 + random() % 40);
    for (Route& route : routes) {
      for (std::size_t link = random() % links; link < links; link += 1 + random() % 8) route.push_back(link);
    }
    const std::vector<double> rates = fair_rates(routes, capacities);
    for (std::size_t flow = 0; flow < routes.size(); ++flow) {
      for (const std::size_t link : routes[flow]) {
        loads[link] += rates[flow];
        fastest[link] = std::max(fastest[link], rates[flow]);
      }
    }
    for (std::size_t link = 0; link < links; ++link) ASSERT_LE(loads[link], capacities[link] + 1e-9);
    for (std::size_t flow = 0; flow < routes.size(); ++flow) {
      ASSERT_TRUE(std::ranges::any_of(routes[flow], [&](std::size_t link) {
        return loads[link] > capacities[link] - 1e-9 && rates[flow] > fastest[link] - 1e-9;
      }));
    }
  }
}

}  // namespace
}  // namespace weir::congestion
