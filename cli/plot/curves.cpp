// Lines, steps and points over two axes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/plot/canvas.hpp"
#include "cli/plot/text.hpp"

namespace weir::plot {
namespace {

bool is_thin(Style style) { return style == Style::thin_line || style == Style::thin_step; }

// How each series is drawn, which is also its entry in the legend.
std::vector<Key> keys_of(const Chart& chart) {
  const auto thin = static_cast<double>(std::ranges::count_if(chart.series, is_thin, &Series::style));
  std::vector<Key> keys;
  unsigned next_colour = 0;
  for (const Series& series : chart.series) {
    const bool is_limit = series.style == Style::limit;
    const unsigned colour = series.colour.value_or(next_colour);
    Key key{series.label,
            {is_limit && !series.colour ? grey : colour_of(colour), is_limit ? 1.5 : 2, is_limit},
            series.style != Style::points};
    if (is_thin(series.style))
      key.pen = {key.pen.colour, 1, false, std::clamp(3 / std::sqrt(thin), 0.25, 0.9)};
    if (series.style == Style::marked_line || series.style == Style::points) key.mark = colour;
    if (!is_limit && !series.colour) ++next_colour;
    keys.push_back(key);
  }
  return keys;
}

Ruler ruler_of(const Chart& chart, double Point::*coordinate) {
  const bool is_x = coordinate == &Point::x;
  std::vector<double> data;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) data.push_back(point.*coordinate);
  }
  for (const Limit& limit : chart.limits) {
    if (!is_x) data.push_back(limit.value);
  }
  return {is_x ? chart.x : chart.y, is_x ? Ruler::Role::arguments : Ruler::Role::values, data};
}

// Leaves out a repeated point, and the inner ones of a level stretch.
void append(std::vector<Point>& line, Point point) {
  point = {std::round(point.x * 10) / 10, std::round(point.y * 10) / 10};
  const auto is_level = [&](std::size_t back) {
    return line.size() >= back && line[line.size() - back].y == point.y &&
           line[line.size() - back].x <= point.x;
  };
  if (is_level(1) && (line.back().x == point.x || is_level(2))) line.pop_back();
  line.push_back(point);
}

// Of the points in one column of pixels, only the first, the extremes and the last can be seen. So a drawing
// stays small however many points it has.
std::vector<Point> visible(const std::vector<Point>& points) {
  std::vector<Point> kept;
  for (auto first = points.begin(); first != points.end();) {
    const auto end = std::find_if(
        first, points.end(), [&](const Point& point) { return std::floor(point.x) != std::floor(first->x); });
    const auto extremes = std::ranges::minmax_element(first, end, {}, &Point::y);
    for (const auto point :
         {first, std::min(extremes.min, extremes.max), std::max(extremes.min, extremes.max), end - 1}) {
      append(kept, *point);
    }
    first = end;
  }
  return kept;
}

std::string steps_through(const std::vector<Point>& points, bool holds) {
  std::string steps;
  for (const Point& point : visible(points)) {
    const char* move = steps.empty() ? "M" : holds ? "H" : "L";
    steps += fmt::format("{}{:.1f}{}{:.1f}", move, point.x, holds && !steps.empty() ? 'V' : ' ', point.y);
  }
  return steps;
}

struct Plane {
  Ruler x, y;
  Box area;

  [[nodiscard]] bool can_show(Point point) const { return x.can_show(point.x) && y.can_show(point.y); }
  [[nodiscard]] double height_of(double value) const {
    return area.bottom() - area.height * near(y.place(value));
  }
  [[nodiscard]] Point pixel(Point point) const {
    return {area.left + area.width * near(x.place(point.x)), height_of(point.y)};
  }

  // Viewers draw nothing of a path with a huge coordinate.
  static double near(double place) { return std::clamp(place, -100.0, 100.0); }
};

void draw_line(Canvas& canvas, const Plane& plane, const Series& series, const Pen& pen) {
  const bool holds = series.style == Style::step || series.style == Style::thin_step;
  std::string steps;
  std::vector<Point> run;
  for (const Point& point : series.points) {
    if (plane.can_show(point)) {
      run.push_back(plane.pixel(point));
    } else if (!run.empty()) {
      if (holds && plane.x.can_show(point.x)) run.push_back({plane.pixel({point.x, 1}).x, run.back().y});
      steps += steps_through(run, holds);
      run.clear();
    }
  }
  canvas.path(steps + steps_through(run, holds), pen);
}

void draw_series(Canvas& canvas, const Plane& plane, const Chart& chart, const Series& series,
                 const Key& key) {
  if (key.has_line) draw_line(canvas, plane, series, key.pen);
  if (!key.mark) return;
  for (const Point& point : series.points) {
    if (!plane.can_show(point)) continue;
    canvas.mark(plane.pixel(point), *key.mark, key.pen.colour,
                fmt::format("{}{}{} at {}", series.label, series.label.empty() ? "" : ": ",
                            with_unit(point.y, chart.y.unit, 4), with_unit(point.x, chart.x.unit, 4)));
  }
}

}  // namespace

std::string svg(const Chart& chart) {
  const std::vector<Key> keys = keys_of(chart);
  std::vector<Key> legend;
  for (Key key : keys) {
    key.pen.opacity = 1;
    if (!key.label.empty()) legend.push_back(key);
  }
  const Pen limit_pen{grey, 1.5, true};
  Canvas canvas(chart.width, chart.title, chart.subtitle, legend);

  Plane plane{ruler_of(chart, &Point::x), ruler_of(chart, &Point::y), {}};
  const std::vector<Tick> ticks = plane.y.ticks(chart.height / 34);
  double left = 0;
  for (const Tick& tick : ticks) left = std::max(left, text_width(tick.label, font_size));
  left += margin + 8 + (chart.y.title.empty() ? 0 : 18);
  const Box area{left, canvas.top() + (chart.limits.empty() ? 0 : 8), chart.width - left - 1.5 * margin,
                 chart.height};
  plane.area = area;

  const double bottom = canvas.horizontal_axis(area, plane.x, chart.x.title);
  for (const Tick& tick : ticks) {
    const double y = plane.height_of(tick.value);
    canvas.line({area.left - 4, y}, {area.right(), y}, {faint});
    canvas.text({area.left - 8, y}, tick.label, Anchor::end);
  }
  canvas.line({area.left, area.bottom()}, {area.right(), area.bottom()}, {grey});
  canvas.upright_text({margin + 4, area.top + area.height / 2},
                      shortened(chart.y.title, font_size, area.height));

  constexpr double overhang = 5;  // of a mark at the edge
  canvas.begin_clip(
      {area.left - overhang, area.top - overhang, area.width + 2 * overhang, area.height + 2 * overhang});
  for (std::size_t i = 0; i < keys.size(); ++i) draw_series(canvas, plane, chart, chart.series[i], keys[i]);
  canvas.end_clip();

  for (const Limit& limit : chart.limits) {
    if (!plane.y.contains(limit.value)) continue;
    const double y = plane.height_of(limit.value);
    canvas.line({area.left, y}, {area.right(), y}, limit_pen);
    canvas.text({area.right() - 4, y - 9}, shortened(limit.label, font_size, area.width), Anchor::end);
  }
  return canvas.finish(bottom);
}

}  // namespace weir::plot
