#include "cli/traffic_history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "rtl-sim/platform/quantities.hpp"

namespace weir::cli {
namespace {

using sim::Cycle;
using sim::FlowName;

constexpr std::size_t most_samples = 512, shown_flows = 256, shown_queues = 8;
constexpr Cycle first_step = hw::rate_period / 4;

// The heaviest first.
template <class Entry, class Weight>
void keep_heaviest(std::vector<Entry>& entries, std::size_t count, Weight weight) {
  std::ranges::stable_sort(entries, std::greater(), weight);
  entries.resize(std::min(count, entries.size()));
}

}  // namespace

// The last sample follows the present until it is a step past the one before.
void TrafficHistory::Series::add(Cycle now, std::uint64_t value, bool keeps_peaks) {
  const auto merge = [&](Sample& kept, const Sample& later) {
    kept = {later.at, keeps_peaks ? std::max(kept.value, later.value) : later.value};
  };
  step = std::max(step, first_step);
  if (samples.size() >= 2 && now - samples.end()[-2].at <= step) return merge(samples.back(), {now, value});
  samples.push_back({now, value});
  if (samples.size() <= most_samples) return;
  for (std::size_t kept = 1; kept <= most_samples / 2; ++kept)
    merge(samples[kept] = samples[2 * kept - 1], samples[2 * kept]);
  samples.resize(most_samples / 2 + 1);
  step *= 2;
}

void TrafficHistory::delivered(const FlowName& flow, Cycle now, std::uint64_t bytes) {
  if (flows_.size() > most_flows_) forget_light_flows(now);
  Series& series = flows_[flow];
  series.add(now, series.weight += bytes, false);
}

// Of those that have been silent for long, only the heaviest can still be shown.
void TrafficHistory::forget_light_flows(Cycle now) {
  std::vector<std::pair<std::uint64_t, FlowName>> silent;
  for (const auto& [name, series] : flows_) {
    if (series.samples.back().at < now - 64 * hw::rate_period) silent.emplace_back(series.weight, name);
  }
  std::ranges::sort(silent, std::greater());
  for (std::size_t place = shown_flows; place < silent.size(); ++place) flows_.erase(silent[place].second);
  most_flows_ = 2 * flows_.size() + shown_flows;
}

void TrafficHistory::left(std::size_t link, Cycle now, const sim::Packet& /*packet*/, std::uint64_t waiting) {
  if (link >= links_.size()) links_.resize(link + 1);
  Series& series = links_[link];
  series.weight = std::max(series.weight, waiting);
  if (series.weight != 0) series.add(now, waiting, true);
}

std::vector<TrafficHistory::Trace> TrafficHistory::rates() const {
  std::vector<const decltype(flows_)::value_type*> chosen;
  std::set<std::uint64_t> trees;  // one member stands for each
  for (const auto& flow : flows_) {
    if (flow.first.kind != FlowName::Kind::tree || trees.insert(flow.first.lane).second)
      chosen.push_back(&flow);
  }
  keep_heaviest(chosen, shown_flows, [](const auto* flow) { return flow->second.weight; });

  const double cycle = seconds(machine_.platform.switches.cycle);
  std::vector<Trace> traces;
  for (const auto* flow : chosen) {
    const auto& [name, series] = *flow;
    Trace trace{name.kind == FlowName::Kind::tree
                    ? fmt::format("tree at host {}", name.source)
                    : fmt::format("host {} to {}", name.source, name.destination)};
    for (std::size_t next = 1; next < series.samples.size(); ++next) {
      const Sample from = series.samples[next - 1], until = series.samples[next];
      const auto bytes = static_cast<double>(until.value - from.value);
      trace.spans.push_back({from.at, until.at, bytes / (static_cast<double>(until.at - from.at) * cycle)});
    }
    if (!trace.spans.empty()) traces.push_back(std::move(trace));
  }
  return traces;
}

std::vector<TrafficHistory::Trace> TrafficHistory::queues() const {
  std::vector<std::size_t> chosen;
  for (std::size_t link = 0; link < links_.size(); ++link) {
    if (links_[link].weight != 0) chosen.push_back(link);
  }
  keep_heaviest(chosen, shown_queues, [&](std::size_t link) { return links_[link].weight; });

  const hw::Configuration shape = machine_.platform.shape();
  std::vector<Trace> traces;
  for (const std::size_t link : chosen) {
    const std::size_t output = link - machine_.network.hosts.size();
    Trace& trace = traces.emplace_back(Trace{fmt::format(
        "port {} of {}", output % shape.ports, machine_.network.switches[output / shape.ports].name)});
    const Series& series = links_[link];
    Cycle last = series.samples.front().at;
    for (const Sample& sample : series.samples) {
      const Cycle from = std::max(std::exchange(last, sample.at), sample.at - 2 * series.step);
      trace.spans.push_back({from, sample.at, static_cast<double>(sample.value * sim::flit_bytes(shape))});
    }
  }
  return traces;
}

}  // namespace weir::cli
