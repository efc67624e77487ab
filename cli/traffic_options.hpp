// From the options that only `weir traffic` has to a workload.
#pragma once

#include "cli/run_options.hpp"
#include "rtl-sim/platform/words.hpp"
#include "rtl-sim/traffic/workload.hpp"

namespace weir::cli {

// What followed one --pattern.
struct PatternOptions {
  bool operator==(const PatternOptions&) const = default;

  std::optional<std::size_t> name;  // among the pairings, the arrivals, and then the collectives
  std::optional<std::uint64_t> bytes, count;
  std::optional<std::string> sizes;  // a distribution
  std::optional<double> load;
  std::optional<hw::Operator> op;
  std::optional<hw::ElementType> type;
  std::optional<unsigned> groups, members;
};

// Given as a time or in cycles; the other is 0.
struct Span {
  Picoseconds time;
  std::int64_t cycles;
};

struct TrafficOptions {
  RunOptions run{{.ranks = 0}, "switch", {.compute = launch::Compute::none}};  // no ranks until -n is given
  std::optional<std::string> file;
  std::vector<PatternOptions> patterns{PatternOptions{}};
  std::optional<Span> duration, warm_up;
  bool json = false;
};

void add_traffic_options(Command& command, TrafficOptions& traffic);

// Reads the file, if there is one. Refuses options that do not go together, or that the switches cannot run.
traffic::Workload make_workload(const TrafficOptions& options, const Platform& platform);

}  // namespace weir::cli
