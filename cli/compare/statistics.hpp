// Estimates from a few repeated runs, with 95% confidence intervals by Student's t.
#pragma once

#include <optional>
#include <vector>

namespace weir::cli {

struct Estimate {
  struct Interval {
    double low, high;
  };

  double value;
  std::optional<Interval> interval;  // none from a single run
};

Estimate estimate_mean(const std::vector<double>& samples);

// Of samples that were taken in pairs: the geometric mean of their ratios. None unless all are above zero.
std::optional<Estimate> estimate_ratio(const std::vector<double>& above, const std::vector<double>& below);

}  // namespace weir::cli
