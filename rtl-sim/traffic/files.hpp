// Workloads from files. A reader throws std::invalid_argument with the file's name, the line and the cause.
#pragma once

#include "rtl-sim/traffic/workload.hpp"

namespace weir::traffic {

inline constexpr std::size_t max_file_bytes = 1 << 30;

// A flow file or a GOAL schedule. With `ranks` 0 the workload has as many as the file needs.
Workload read_workload(const std::string& path, Rank ranks);

Flows parse_flows(const std::string& path, std::string_view text, Rank most_ranks);

// One more than the highest source or destination.
Rank ends_of(const Flows& flows);

// Whether the first word, after comments, is one of GOAL's.
bool is_goal(std::string_view text);
Schedule parse_goal(const std::string& path, std::string_view text, Rank most_ranks);

}  // namespace weir::traffic
