// An axis fitted to its data: its range, its ticks, and where a value lies on it.
#pragma once

#include "cli/plot/chart.hpp"

namespace weir::plot {

struct Tick {
  double value;
  std::string label;
};

class Ruler {
 public:
  // An axis of values runs from 0 to a round number. One of arguments only spans its data.
  enum class Role : std::uint8_t { values, arguments };

  Ruler(Axis axis, Role role, const std::vector<double>& data);

  [[nodiscard]] bool can_show(double value) const;
  [[nodiscard]] bool contains(double value) const;

  // 0 at the least and 1 at the most.
  [[nodiscard]] double place(double value) const;

  // In rising order; about `wanted` of them, and none outside the range.
  [[nodiscard]] std::vector<Tick> ticks(double wanted) const;

 private:
  [[nodiscard]] bool is_linear() const { return axis_.scale == Scale::linear; }
  [[nodiscard]] double linear_step(double wanted) const;
  [[nodiscard]] std::vector<double> linear_ticks(double wanted) const;
  [[nodiscard]] std::vector<double> logarithmic_ticks(double wanted) const;

  Axis axis_;
  double least_ = 0, most_ = 0;
};

}  // namespace weir::plot
