// What `weir traffic --out` keeps of rates and queues over time, in a bounded space however long the run.
#pragma once

#include <map>
#include <string>

#include "cli/machine.hpp"
#include "rtl-sim/nic/observer.hpp"

namespace weir::cli {

class TrafficHistory final : public sim::Observer {
 public:
  // A value that holds from `from` to `until`.
  struct Span {
    sim::Cycle from, until;
    double value;
  };

  struct Trace {
    std::string name;
    std::vector<Span> spans;
  };

  explicit TrafficHistory(const Machine& machine) : machine_(machine) {}

  // Bytes a second that arrived, of the flows and trees that moved most.
  [[nodiscard]] std::vector<Trace> rates() const;

  // The most bytes that waited in each span, at the outputs where most did.
  [[nodiscard]] std::vector<Trace> queues() const;

 private:
  struct Sample {
    sim::Cycle at;
    std::uint64_t value;
  };

  // At most so many samples: when it is full, every second goes and the step doubles.
  struct Series {
    void add(sim::Cycle now, std::uint64_t value, bool keeps_peaks);

    std::vector<Sample> samples;
    sim::Cycle step = 0;
    std::uint64_t weight = 0;  // the bytes of a flow, or the peak of a queue
  };

  void allowed(const sim::FlowName& /*flow*/, sim::Cycle /*now*/, double /*rate*/) override {}
  void delivered(const sim::FlowName& flow, sim::Cycle now, std::uint64_t bytes) override;
  void queued(std::size_t /*link*/, sim::Cycle /*now*/, std::uint64_t /*waiting*/) override {}
  void left(std::size_t link, sim::Cycle now, const sim::Packet& packet, std::uint64_t waiting) override;

  void forget_light_flows(sim::Cycle now);

  const Machine& machine_;
  std::map<sim::FlowName, Series> flows_;
  std::size_t most_flows_ = 0;
  std::vector<Series> links_;
};

}  // namespace weir::cli
