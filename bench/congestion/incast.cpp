// Many flows to one host: the queue before it, and a flow that only passes by.
#include <algorithm>
#include <set>

#include "bench/congestion/experiments.hpp"
#include "bench/congestion/witness.hpp"

namespace weir::experiments {
namespace {

constexpr Rank hosts = 128;

// The last hosts send to host 0, several flows each if need be.
traffic::Flows incast(unsigned flows, Rank senders, Picoseconds start) {
  traffic::Flows all;
  for (unsigned flow = 0; flow < flows; ++flow)
    all.push_back({hosts - 1 - flow % senders, 0, endless, start});
  return all;
}

// From a host that takes no part, by a link that as many of the crowd use as can be, up to a quarter of them.
// On a link that most of them use it would be one of them.
traffic::Flow bystander(const Witness& witness, const traffic::Flows& crowd) {
  std::multiset<std::size_t> crowded;
  for (const traffic::Flow& flow : crowd) {
    const congestion::Route route = witness.route(flow.source, flow.destination);
    crowded.insert(route.begin(), route.end());
  }
  traffic::Flow best{};
  std::size_t most_met = 0;
  for (Rank source = 1; source < hosts; ++source) {
    for (Rank destination = 1; destination < hosts && !crowded.contains(source); ++destination) {
      std::size_t met = 0;
      for (const std::size_t link : witness.route(source, destination))
        met = std::max(met, crowded.count(link));
      if (met <= crowd.size() / 4 && met > most_met)
        std::tie(most_met, best) = std::pair(met, traffic::Flow{source, destination, endless, {}});
    }
  }
  return best;
}

}  // namespace

Innocence stand_by_incast(const Platform& platform) {
  constexpr Cycle onset = 5 * period, until = onset + 50 * period;
  Witness witness(platform, hosts);
  traffic::Flows flows = incast(65, 65, onset * platform.switches.cycle);
  flows.erase(flows.begin());  // leaves one host of a leaf free
  flows.push_back(bystander(witness, flows));
  witness.run({hosts, {flows}}, [](Cycle now) { return now > until; });

  std::vector<congestion::Route> routes;
  for (const traffic::Flow& flow : flows) routes.push_back(witness.route(flow.source, flow.destination));
  const double fair = congestion::fair_rates(routes, witness.capacities()).back();
  const History& delivered =
      std::ranges::find(witness.streams, routes.back(), &Witness::Stream::route)->delivered;
  const auto share = [&](Cycle from, Cycle to) {
    return witness.rate_of(value_at(delivered, to) - value_at(delivered, from), to - from) / fair;
  };
  Innocence result{fair, 1e9, share(onset, onset + 10 * period), share(onset, until)};
  for (Cycle from = onset; from < until; from += period)
    result.worst_period = std::min(result.worst_period, share(from, from + period));
  return result;
}

Queue queue_up(const Platform& platform, unsigned flows, std::uint64_t seed) {
  constexpr Cycle from = 10 * period, until = from + 100 * period;
  Witness witness(platform, hosts, seed);
  witness.watches_queues = true;
  witness.run({hosts, {incast(flows, hosts - 1, {})}}, [](Cycle now) { return now > until + period; });

  std::map<double, Cycle> cycles_at;  // by packets
  History queue = witness.queue_steps;
  std::ranges::stable_sort(queue, {}, &Sample::at);
  for (std::size_t change = 1; change < queue.size(); ++change) {
    queue[change].value += queue[change - 1].value;
    const Cycle span =
        std::clamp(queue[change].at, from, until) - std::clamp(queue[change - 1].at, from, until);
    if (span != 0) cycles_at[queue[change - 1].value / (platform.shape().packet_flits + 1)] += span;
  }
  Queue result{.peak_packets = cycles_at.rbegin()->first};
  Cycle counted = 0;
  for (const auto& [packets, cycles] : cycles_at) {
    if (counted < (until - from) * 99 / 100) result.p99_packets = packets;
    counted += cycles;
  }
  for (const Witness::Stream& stream : witness.streams)
    result.utilisation += witness.delivered_rate(stream, from, until);
  return result;
}

}  // namespace weir::experiments
