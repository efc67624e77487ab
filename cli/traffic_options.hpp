// From the options that only `weir traffic` has to a workload.
#pragma once

#include "cli/options.hpp"
#include "rtl-sim/platform/words.hpp"
#include "rtl-sim/traffic/workload.hpp"

namespace weir::cli {

// The pairings, and then the collectives.
Words pattern_names();

// "50us" or "10000cycles".
Span parse_span(const std::string& text);

// Reads the file, if there is one. Refuses options that do not go together, or that the switches cannot run.
traffic::Workload make_workload(const TrafficOptions& options, const Platform& platform);

}  // namespace weir::cli
