// Flows from a file, or drawn beforehand. A rank posts its own in the order of their starts, and then of the
// list. Each long one has a lane to itself.
#include <algorithm>

#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/resolve.hpp"
#include "rtl-sim/topology/wiring.hpp"
#include "rtl-sim/traffic/arrivals.hpp"
#include "rtl-sim/traffic/costs.hpp"
#include "rtl-sim/traffic/loads.hpp"
#include "rtl-sim/traffic/messenger.hpp"
#include "rtl-sim/traffic/times.hpp"

namespace weir::traffic {
namespace {

class FlowLoad : public Messenger {
 public:
  FlowLoad(const Flows& flows, const Setting& setting)
      : Messenger(setting.hosts, UINT32_MAX, true), flows_(flows), on_flow_(setting.on_flow) {}

  void start(const Window& window) override { start_at(window.from, window.from); }

  [[nodiscard]] Figures figures() const override {
    check_none_left(flows_.size() - arrived_, "flow");
    Volume all, measured;
    std::vector<Completion> completions;
    Picoseconds first = never, last{};
    for (std::size_t number = 0; number < flows_.size(); ++number) {
      const Flow& flow = flows_[number];
      const Picoseconds start = origin_ + flow.start;
      all.add(hosts().shape, flow.bytes);
      if (start < measured_from_) continue;
      measured.add(hosts().shape, flow.bytes);
      completions.push_back({flow.bytes, finishes_[number] - start});
      first = std::min(first, start);
      last = std::max(last, start);
      if (on_flow_)
        on_flow_({part(), number, flow.source, flow.destination, flow.bytes, start, finishes_[number]});
    }
    const Picoseconds cycle = hosts().platform.switches.cycle;
    return {.name = "flows",
            .description = fmt::format("{} from {}", sim::count_of(completions.size(), "flow"),
                                       sim::count_of(senders_, "rank")),
            .offered = measured.over(last - first, cycle, senders_),
            .delivered = measured.over(ends_at() - first, cycle, senders_),
            .completion = times_of(completions),
            .by_size = times_by_size(completions),
            .data_packets = all.packets};
  }

 protected:
  // The flows' starts count from `origin`.
  void start_at(Picoseconds origin, Picoseconds measured_from) {
    origin_ = origin;
    measured_from_ = measured_from;
    finishes_.resize(flows_.size());
    unposted_.resize(hosts().ranks());
    for (std::size_t number = flows_.size(); number-- > 0;)
      unposted_[flows_[number].source].push_back(number);
    for (std::vector<std::uint32_t>& own : unposted_) {
      std::ranges::stable_sort(own, std::greater(),
                               [&](std::uint32_t number) { return flows_[number].start; });
      senders_ += own.empty() ? 0 : 1;
    }
    for (Rank rank = 0; rank < hosts().ranks(); ++rank) plan_next(rank);
    if (flows_.empty()) end_at(measured_from);
  }

 private:
  bool draw(Message& message) override {
    std::vector<std::uint32_t>& own = unposted_[message.source];
    if (own.empty()) return false;
    const Flow& flow = flows_[own.back()];
    message = {flow.source, flow.destination, flow.bytes, own.back(), origin_ + flow.start};
    own.pop_back();
    return true;
  }

  void arrive(const Message& message, Picoseconds at) override {
    finishes_[message.number] = at;
    if (++arrived_ == flows_.size()) end_at(std::ranges::max(finishes_));
  }

  const Flows& flows_;
  const OnFlow& on_flow_;
  Picoseconds origin_{}, measured_from_{};
  std::vector<std::vector<std::uint32_t>> unposted_;  // by rank, the next one last
  std::vector<Picoseconds> finishes_;
  std::size_t senders_ = 0, arrived_ = 0;
};

class ArrivalLoad final : public FlowLoad {
 public:
  ArrivalLoad(const Arrivals& arrivals, const Setting& setting, std::unique_ptr<Flows> drawn)
      : FlowLoad(*drawn, setting), arrivals_(arrivals), random_(setting.random), drawn_(std::move(drawn)) {}

  void start(const Window& window) override {
    const double link_rate = platform::link_rate(hosts().platform) / hosts().ranks_per_host;
    *drawn_ = draw_flows(arrivals_, hosts().ranks(), link_rate, window.until - window.warm_up, random_);
    start_at(window.warm_up, window.from);
  }

  [[nodiscard]] Figures figures() const override {
    Figures figures = FlowLoad::figures();
    const bool in_bursts = arrivals_.senders > 1;
    figures.name = arrival_names.at(in_bursts ? 1 : 0);
    figures.description += fmt::format(
        ", {}at load {}, of {}", in_bursts ? fmt::format("{} at once to one rank, ", arrivals_.senders) : "",
        arrivals_.load, arrivals_.sizes.description());
    if (!figures.completion)
      figures.notes.emplace_back("no flow started in the measured time; raise --duration or --load");
    return figures;
  }

 private:
  const Arrivals& arrivals_;
  Random random_;
  std::unique_ptr<Flows> drawn_;
};

}  // namespace

std::unique_ptr<Load> make_load(const Flows& flows, const Setting& setting) {
  return std::make_unique<FlowLoad>(flows, setting);
}

std::unique_ptr<Load> make_load(const Arrivals& arrivals, const Setting& setting) {
  return std::make_unique<ArrivalLoad>(arrivals, setting, std::make_unique<Flows>());
}

}  // namespace weir::traffic
