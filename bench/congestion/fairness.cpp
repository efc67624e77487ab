// Random flows and trees, and an allreduce among flows, against the oracle.
#include <algorithm>
#include <cmath>
#include <set>

#include "bench/congestion/apart.hpp"
#include "bench/congestion/experiments.hpp"
#include "bench/congestion/witness.hpp"

namespace weir::experiments {
namespace {

using Streams = std::vector<const Witness::Stream*>;

constexpr double tolerance = 0.02;
constexpr Cycle phase = 64 * period, steady = 40 * period;

std::vector<double> fair_rates(const Streams& streams, const std::vector<double>& capacities) {
  std::vector<congestion::Route> routes;
  for (const Witness::Stream* stream : streams) routes.push_back(stream->route);
  return congestion::fair_rates(routes, capacities);
}

traffic::Flows random_flows(Rank hosts, unsigned count, Random& random) {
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

void expect_streams(std::size_t seen, std::size_t expected) {
  if (seen != expected) throw std::runtime_error("a flow or a tree has never had a rate, or has lost it");
}

Settling judge(const Witness& witness, std::size_t streams, Cycle from, Cycle until) {
  Streams live;
  for (const Witness::Stream& stream : witness.streams) {
    if (value_at(stream.allowed, until) != 0) live.push_back(&stream);
  }
  expect_streams(live.size(), streams);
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

traffic::CollectivePattern allreduce(std::uint64_t bytes, unsigned groups, Rank members) {
  return {hw::Collective::allreduce, bytes,  1'000'000, hw::Operator::sum,
          hw::ElementType::int64,    groups, members};
}

traffic::Workload workload_of(const RandomFlows& scenario) {
  Random random(scenario.seed);
  traffic::Workload workload{
      scenario.hosts, {random_flows(scenario.hosts, scenario.flows, random)}, {}, {}, scenario.seed};
  if (scenario.trees != 0)
    workload.parts.emplace_back(allreduce(endless, scenario.trees, scenario.hosts / 8));
  return workload;
}

using Sent = std::array<std::uint64_t, most_flows>;

// What each flow has moved by the end of the first phase.
Sent rehearse(const Platform& platform, const RandomFlows& scenario) {
  Witness witness(platform, scenario.hosts, scenario.seed);
  witness.run(workload_of(scenario), [](Cycle now) { return now > phase; });
  Sent sent{};
  for (const Witness::Stream& stream : witness.streams) {
    if (!stream.is_tree) sent.at(stream.number) = std::llround(value_at(stream.delivered, phase));
  }
  return sent;
}

}  // namespace

// Half of the flows get the size that a rehearsal showed, so they all end within a packet of one moment.
Fairness settle(const Platform& platform, const RandomFlows& scenario) {
  const Sent sent = apart(rehearse, platform, scenario);
  traffic::Workload workload = workload_of(scenario);
  auto& flows = std::get<traffic::Flows>(workload.parts.front());
  Random random(~scenario.seed);
  unsigned leavers = 0;
  for (std::size_t flow = 0; flow < flows.size(); ++flow) {
    if (random.below(2) == 0) continue;
    flows[flow].bytes = sent.at(flow);
    ++leavers;
  }

  Witness witness(platform, scenario.hosts, scenario.seed);
  witness.run(workload, [](Cycle now) { return now > 2 * phase; });
  const std::size_t streams = scenario.flows + scenario.trees;
  return {judge(witness, streams, witness.first_start, witness.first_end - 1),
          judge(witness, streams - leavers, witness.first_end, 2 * phase)};
}

Streaming stream_against_flows(const Platform& platform, std::uint64_t vector_bytes, unsigned flows) {
  constexpr Rank hosts = 64;
  constexpr Cycle from = 10 * period, until = from + 200 * period;
  Witness witness(platform, hosts);
  Random random(flows);
  witness.run({hosts, {random_flows(hosts, flows, random), allreduce(vector_bytes, 1, hosts)}},
              [](Cycle now) { return now > until; });

  Streams all;
  for (const Witness::Stream& stream : witness.streams) all.push_back(&stream);
  expect_streams(all.size(), flows + 1);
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
