// Random flows and trees, and an allreduce among flows, against the oracle.
#include <algorithm>
#include <cmath>
#include <set>

#include "bench/congestion/experiments.hpp"
#include "bench/congestion/witness.hpp"

namespace weir::experiments {
namespace {

using Streams = std::vector<const Witness::Stream*>;

constexpr double tolerance = 0.02;
constexpr Cycle phase = 70 * period, steady = 40 * period;

std::vector<double> fair_rates(const Streams& streams, const std::vector<double>& capacities) {
  std::vector<congestion::Route> routes;
  for (const Witness::Stream* stream : streams) routes.push_back(stream->route);
  return congestion::fair_rates(routes, capacities);
}

traffic::Flows random_flows(Rank hosts, unsigned count, traffic::Random& random) {
  const Rank popular = std::max(count / 128, 2U);
  traffic::Flows flows;
  while (flows.size() < count) {
    const Rank source = random.below(hosts);
    const Rank destination =
        flows.size() % 4 == 0 ? random.below(popular) * (hosts / popular) : random.below(hosts);
    if (source != destination) flows.push_back({source, destination, endless, {}});
  }
  return flows;
}

// Sizes half of the flows so that they end after about one phase. Trees only put that off.
unsigned let_half_leave(const Witness& witness, traffic::Flows& flows, traffic::Random& random) {
  std::vector<congestion::Route> routes;
  for (const traffic::Flow& flow : flows) routes.push_back(witness.route(flow.source, flow.destination));
  const std::vector<double> rates = congestion::fair_rates(routes, witness.capacities());
  unsigned leavers = 0;
  for (std::size_t flow = 0; flow < flows.size(); ++flow) {
    if (random.below(2) == 0) continue;
    flows[flow].bytes = std::llround(rates[flow] / witness.rate_of(1, phase + 10 * period));
    ++leavers;
  }
  return leavers;
}

Settling judge(const Witness& witness, Cycle from, Cycle until) {
  Streams live;
  for (const Witness::Stream& stream : witness.streams) {
    if (value_at(stream.allowed, until) != 0) live.push_back(&stream);
  }
  std::vector<double> unused = witness.capacities();
  const std::vector<double> fair = fair_rates(live, unused);
  std::vector<unsigned> crowds(unused.size());

  Settling result{.control_share = std::ranges::max(witness.control_shares(until - steady, until))};
  for (std::size_t number = 0; number < live.size(); ++number) {
    const Witness::Stream& stream = *live[number];
    const auto error = [&](double rate) { return std::abs(rate / fair[number] - 1); };
    Cycle settled_at = from;
    double rate = 0;
    for (const Sample& sample : stream.allowed) {
      if (sample.at > until) break;
      if (error(std::exchange(rate, sample.value)) > tolerance) settled_at = std::max(settled_at, sample.at);
    }
    if (error(rate) > tolerance) settled_at = until;
    result.periods = std::max(result.periods, static_cast<double>(settled_at - from) / period);
    result.allowed_error = std::max(result.allowed_error, error(rate));
    double& delivered_error = stream.is_tree ? result.trees_delivered_error : result.flows_delivered_error;
    delivered_error = std::max(delivered_error, error(witness.delivered_rate(stream, until - steady, until)));
    for (const std::size_t link : stream.route) {
      unused[link] -= fair[number];
      ++crowds[link];
    }
  }
  result.bottlenecks = std::ranges::count_if(unused, [](double left) { return left < 1e-9; });
  result.most_on_a_link = std::ranges::max(crowds);
  return result;
}

Cycle first_start(const Witness& witness) {
  Cycle first = sim::never;
  for (const Witness::Stream& stream : witness.streams) {
    if (!stream.is_tree) first = std::min(first, stream.allowed.at(0).at);
  }
  return first;
}

traffic::CollectivePattern allreduce(std::uint64_t bytes, unsigned groups, Rank members) {
  return {hw::Collective::allreduce, bytes,  1'000'000, hw::Operator::sum,
          hw::ElementType::int64,    groups, members};
}

}  // namespace

Fairness settle(const Platform& platform, const RandomFlows& scenario) {
  Witness witness(platform, scenario.hosts, scenario.seed);
  traffic::Random random(scenario.seed);
  traffic::Flows flows = random_flows(scenario.hosts, scenario.flows, random);
  const unsigned leavers = let_half_leave(witness, flows, random);
  traffic::Workload workload{scenario.hosts, {flows}, {}, {}, scenario.seed};
  if (scenario.trees != 0)
    workload.parts.emplace_back(allreduce(endless, scenario.trees, scenario.hosts / 8));

  Cycle first_end = sim::never;
  witness.run(workload, [&](Cycle now) {
    if (witness.ended != 0) first_end = std::min(first_end, witness.last_end);
    return witness.ended == leavers && now > witness.last_end + phase;
  });
  return {judge(witness, first_start(witness), first_end - 1),
          judge(witness, witness.last_end, witness.last_end + phase)};
}

Streaming stream_against_flows(const Platform& platform, std::uint64_t vector_bytes, unsigned flows) {
  constexpr Rank hosts = 64;
  constexpr Cycle from = 10 * period, until = from + 200 * period;
  Witness witness(platform, hosts);
  traffic::Random random(flows);
  witness.run({hosts, {random_flows(hosts, flows, random), allreduce(vector_bytes, 1, hosts)}},
              [](Cycle now) { return now > until; });

  Streams all;
  for (const Witness::Stream& stream : witness.streams) all.push_back(&stream);
  const std::vector<double> fair = fair_rates(all, witness.capacities());
  Streaming result{.worst_flow = 1e9};
  for (std::size_t number = 0; number < all.size(); ++number) {
    const double share = witness.delivered_rate(*all[number], from, until) / fair[number];
    if (all[number]->is_tree) result = {fair[number], share, result.worst_flow};
    if (!all[number]->is_tree) result.worst_flow = std::min(result.worst_flow, share);
  }
  return result;
}

}  // namespace weir::experiments
