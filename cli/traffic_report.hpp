// The figures of `weir traffic`, as a table and as JSON.
#pragma once

#include "cli/summary.hpp"
#include "rtl-sim/traffic/figures.hpp"

namespace weir::cli {

struct TrafficReport {
  const Summary& summary;
  const std::vector<traffic::Figures>& parts;
  double cpu_seconds;

  [[nodiscard]] std::string table() const;

  // The table has them too. These are for stderr.
  [[nodiscard]] std::string notes() const;

  // The summary's document, with the member "traffic".
  [[nodiscard]] std::string json() const;
};

}  // namespace weir::cli
