// The flows of a file. A rank posts its own in the order of their starts, and then of the file.
#include <algorithm>
#include <numeric>

#include "rtl-sim/topology/wiring.hpp"
#include "rtl-sim/traffic/costs.hpp"
#include "rtl-sim/traffic/loads.hpp"
#include "rtl-sim/traffic/messenger.hpp"
#include "rtl-sim/traffic/times.hpp"

namespace weir::traffic {
namespace {

class FlowLoad final : public Messenger {
 public:
  FlowLoad(const Flows& flows, const Setting& setting)
      : Messenger(setting.hosts, UINT32_MAX),
        flows_(flows),
        on_flow_(setting.on_flow),
        unposted_(setting.hosts.ranks()),
        finishes_(flows.size(), never) {
    for (std::size_t number = flows.size(); number-- > 0;) unposted_[flows[number].source].push_back(number);
    for (std::vector<std::uint32_t>& own : unposted_) {
      std::ranges::stable_sort(own, std::greater(),
                               [&](std::uint32_t number) { return flows[number].start; });
      senders_ += own.empty() ? 0 : 1;
    }
  }

  void start(const Window& /*window*/) override {
    for (Rank rank = 0; rank < hosts().ranks(); ++rank) plan_next(rank);
  }

  [[nodiscard]] Figures figures() const override {
    check_none_left(flows_.size() - arrived_, "flow");
    Volume volume;
    std::vector<Picoseconds> completions;
    for (std::size_t number = 0; number < flows_.size(); ++number) {
      const Flow& flow = flows_[number];
      volume.add(hosts().shape, flow.bytes);
      completions.push_back(finishes_[number] - flow.start);
      if (on_flow_)
        on_flow_({part(), number, flow.source, flow.destination, flow.bytes, flow.start, finishes_[number]});
    }
    const auto [first, last] = std::ranges::minmax(flows_, {}, &Flow::start);
    const Picoseconds cycle = hosts().platform.switches.cycle;
    return {.name = "flows",
            .description = fmt::format("{} from {}", sim::count_of(flows_.size(), "flow"),
                                       sim::count_of(senders_, "rank")),
            .offered = volume.over(last.start - first.start, cycle, senders_),
            .delivered = volume.over(ends_at() - first.start, cycle, senders_),
            .completion = times_of(std::move(completions)),
            .data_packets = volume.packets};
  }

 private:
  bool draw(Message& message) override {
    std::vector<std::uint32_t>& own = unposted_[message.source];
    if (own.empty()) return false;
    const Flow& flow = flows_[own.back()];
    message = {flow.source, flow.destination, flow.bytes, own.back(), flow.start};
    own.pop_back();
    return true;
  }

  void arrive(const Message& message, Picoseconds at) override {
    finishes_[message.number] = at;
    if (++arrived_ == flows_.size()) end_at(std::ranges::max(finishes_));
  }

  const Flows& flows_;
  const OnFlow& on_flow_;
  std::vector<std::vector<std::uint32_t>> unposted_;  // by rank, the next one last
  std::vector<Picoseconds> finishes_;
  std::size_t senders_ = 0, arrived_ = 0;
};

}  // namespace

std::unique_ptr<Load> make_load(const Flows& flows, const Setting& setting) {
  return std::make_unique<FlowLoad>(flows, setting);
}

}  // namespace weir::traffic
