// Charts as SVG. The text is a whole file, and may as well stand inside an HTML page, any number of times: it
// has no ids, styles or scripts. All titles and labels are plain text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/plot/units.hpp"

namespace weir::plot {

// The two logarithmic scales differ in their ticks: log2 suits sizes and rank counts.
enum class Scale : std::uint8_t { linear, log10, log2 };

struct Axis {
  std::string title;  // without the unit, which the ticks show
  Unit unit = Unit::none;
  Scale scale = Scale::linear;
  std::optional<double> least, most;  // else the data decide, and a linear axis of values includes 0
  std::vector<double> ticks;          // else round ones are chosen
};

struct Point {
  double x, y;
  bool operator==(const Point&) const = default;
};

enum class Style : std::uint8_t {
  marked_line,
  line,
  step,  // y holds until the next x
  points,
  limit,  // dashed, and grey unless it has a colour
  thin_line,
  thin_step,  // for hundreds of series at once
};

// A point that its axis cannot show (NaN, or 0 on a logarithmic one) leaves a gap.
struct Series {
  std::string label;  // if empty, the legend leaves it out
  std::vector<Point> points;
  Style style = Style::marked_line;
  std::optional<unsigned> colour;  // a place in the palette; else the next
};

// A dashed line across the chart, at one value.
struct Limit {
  std::string label;
  double value;
};

struct Chart {
  std::string title, subtitle;
  Axis x, y;
  std::vector<Series> series;
  std::vector<Limit> limits;
  double width = 720, height = 300;  // of the whole, and of the plotted area; titles and legend add to that
};

struct Interval {
  double least, most;
};

// One value for each category; NaN for none.
struct Bars {
  std::string label;
  std::vector<double> values;
  std::vector<Interval> whiskers;  // empty, or one for each value
  std::optional<unsigned> colour;
};

// The bars lie on their sides, so that long names fit. Each has its value, or a stack its sum, at its end.
struct BarChart {
  std::string title, subtitle;
  Axis axis;
  std::vector<std::string> categories;
  std::vector<Bars> series;
  std::vector<Limit> limits;
  bool stacked = false;
  double width = 720;
  std::vector<std::string> notes;   // empty, or for each stack what to write in place of its sum
  std::vector<std::size_t> breaks;  // categories that begin a group, within which a name is not repeated
};

std::string svg(const Chart& chart);
std::string svg(const BarChart& chart);

}  // namespace weir::plot
