// The plots of `weir traffic --out`, and the tables behind them.
#pragma once

#include "cli/results_folder.hpp"
#include "cli/traffic_history.hpp"
#include "rtl-sim/traffic/figures.hpp"

namespace weir::cli {

// Leaves out those that would be empty.
void keep_plots(const ResultsFolder& results, const Machine& machine, const TrafficHistory& history,
                const std::vector<traffic::Figures>& parts);

}  // namespace weir::cli
