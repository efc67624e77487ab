// A column of a sweep's table as an axis of a plot.
#pragma once

#include "cli/plot/chart.hpp"
#include "cli/sweep/table.hpp"

namespace weir::sweep {

// Of a figure, by the end of its column's name.
plot::Unit unit_of(const std::string& column);

// A key or a label, with its different values.
struct Dimension {
  Dimension(const Table& table, std::string name);

  // "n=16", or "4 KiB".
  [[nodiscard]] std::string label(const Row& row) const;

  std::string column;
  std::vector<std::string> values;        // as they first come
  std::map<std::string, double> numbers;  // empty unless all are numbers, times, sizes or rates
  plot::Axis axis;
};

}  // namespace weir::sweep
