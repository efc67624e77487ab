// Charts of latency and bandwidth by size, which a benchmark and a program both fill.
#pragma once

#include "cli/plot/chart.hpp"

namespace weir::report {

inline plot::Chart latency_chart(const std::string& title, const std::string& subtitle) {
  return {title,
          subtitle,
          {"Size", plot::Unit::bytes, plot::Scale::log2},
          {"Simulated time", plot::Unit::seconds, plot::Scale::log10}};
}

inline plot::Chart bandwidth_chart(const std::string& title, const std::string& subtitle, double link_rate) {
  return {title,
          subtitle,
          {"Size", plot::Unit::bytes, plot::Scale::log2},
          {"Rate on the busiest link", plot::Unit::bytes_per_second},
          {},
          {{"link rate", link_rate}}};
}

inline constexpr const char* meaning_of_limit =
    "The limit is what the links alone would take under any algorithm, if hosts, NICs and switches took no "
    "time. "
    "It is computed, not simulated.";

}  // namespace weir::report
