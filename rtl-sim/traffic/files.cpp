#include "rtl-sim/traffic/files.hpp"

#include <algorithm>

#include "rtl-sim/platform/platform.hpp"
#include "rtl-sim/topology/text_file.hpp"

namespace weir::traffic {

Rank ends_of(const Flows& flows) {
  Rank ends = 0;
  for (const Flow& flow : flows) ends = std::max({ends, flow.source + 1, flow.destination + 1});
  return ends;
}

Workload read_workload(const std::string& path, Rank ranks) {
  const std::string text = sim::read_text(path, "traffic", max_file_bytes);
  const Rank most_ranks = ranks == 0 ? max_hosts : ranks;
  Workload workload{ranks};
  if (is_goal(text)) {
    Schedule schedule = parse_goal(path, text, most_ranks);
    workload.ranks = std::max(ranks, schedule.ranks);
    workload.parts.emplace_back(std::move(schedule));
  } else {
    Flows flows = parse_flows(path, text, most_ranks);
    workload.ranks = std::max(ranks, ends_of(flows));
    workload.parts.emplace_back(std::move(flows));
  }
  return workload;
}

}  // namespace weir::traffic
