#include "rtl-sim/traffic/arrivals.hpp"

#include <numeric>

#include "rtl-sim/platform/quantities.hpp"

namespace weir::traffic {

double expected_flows(const Arrivals& arrivals, Rank ranks, double link_rate, Picoseconds time) {
  return arrivals.load * ranks * link_rate * seconds(time) / arrivals.sizes.mean();
}

Flows draw_flows(const Arrivals& arrivals, Rank ranks, double link_rate, Picoseconds time, Random random) {
  const auto span = static_cast<double>(time.count());
  const double mean_gap = span * arrivals.senders / expected_flows(arrivals, ranks, link_rate, time);
  std::vector<Rank> drawn(ranks);  // the receiver, and then the senders
  std::iota(drawn.begin(), drawn.end(), 0);

  Flows flows;
  for (double at = 0; (at -= natural_log(random.fraction()) * mean_gap) < span;) {
    for (Rank place = 0; place <= arrivals.senders; ++place) {
      std::swap(drawn[place], drawn[place + random.below(ranks - place)]);
      if (place == 0) continue;
      flows.push_back(
          {drawn[place], drawn[0], arrivals.sizes.draw(random), Picoseconds(static_cast<std::int64_t>(at))});
    }
  }
  return flows;
}

}  // namespace weir::traffic
