// Bars by category, side by side or stacked.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/plot/canvas.hpp"
#include "cli/plot/text.hpp"

namespace weir::plot {
namespace {

constexpr double thickness = 16, between_bars = 2, between_categories = 12, room_for_value = 60;

struct Bar {
  std::size_t category, series;
  double from, to;
  std::optional<Interval> whisker;
  bool is_outermost = true;  // of its stack
};

std::vector<Bar> bars_of(const BarChart& chart) {
  std::vector<Bar> bars;
  for (std::size_t category = 0; category < chart.categories.size(); ++category) {
    for (std::size_t series = 0; series < chart.series.size(); ++series) {
      const Bars& all = chart.series[series];
      if (category >= all.values.size() || !std::isfinite(all.values[category])) continue;
      const bool goes_on = chart.stacked && !bars.empty() && bars.back().category == category;
      const double from = goes_on ? bars.back().to : 0;
      if (goes_on) bars.back().is_outermost = false;
      bars.push_back({category, series, from, from + all.values[category]});
      if (category < all.whiskers.size()) bars.back().whisker = all.whiskers[category];
    }
  }
  return bars;
}

Ruler ruler_of(const BarChart& chart, const std::vector<Bar>& bars) {
  std::vector<double> data;
  for (const Bar& bar : bars) {
    data.push_back(bar.to);
    if (chart.axis.scale != Scale::linear) data.push_back(bar.to / 2);  // so that the shortest can be seen
    if (bar.whisker) data.insert(data.end(), {bar.whisker->least, bar.whisker->most});
  }
  for (const Limit& limit : chart.limits) data.push_back(limit.value);
  return {chart.axis, Ruler::Role::values, data};
}

std::string_view colour_of_series(const BarChart& chart, std::size_t series) {
  return colour_of(chart.series[series].colour.value_or(series));
}

struct Track {
  Ruler ruler;
  Box area;

  [[nodiscard]] double x_of(double value) const {
    return area.left + (ruler.can_show(value) ? area.width * std::clamp(ruler.place(value), 0.0, 1.0) : 0);
  }
};

void draw_bar(Canvas& canvas, const BarChart& chart, const Track& track, const Bar& bar, double top) {
  const double left = track.x_of(std::min(bar.from, bar.to)), middle = top + thickness / 2;
  double right = track.x_of(std::max(bar.from, bar.to));
  const std::string& label = chart.series[bar.series].label;
  canvas.patch({left, top, right - left, thickness}, colour_of_series(chart, bar.series),
               fmt::format("{}{}{}: {}", chart.categories[bar.category], label.empty() ? "" : ", ", label,
                           with_unit(bar.to - bar.from, chart.axis.unit, 4)));
  if (bar.whisker && bar.whisker->least < bar.whisker->most) {
    const double least = track.x_of(bar.whisker->least), most = track.x_of(bar.whisker->most);
    canvas.path(fmt::format("M{0:.1f} {2:.1f}v8m0-4H{1:.1f}m0-4v8", least, most, middle - 4), {ink, 1.2});
    right = std::max(right, most);
  }
  if (!bar.is_outermost) return;
  canvas.text(
      {right + 5, middle},
      bar.category < chart.notes.size() ? chart.notes[bar.category] : with_unit(bar.to, chart.axis.unit),
      Anchor::start, ink);
}

bool begins_group(const BarChart& chart, std::size_t category) {
  return std::ranges::count(chart.breaks, category) > 0;
}

// Of each category, and then the end of the last. Those of a group stand closer together.
std::vector<double> tops_of(const BarChart& chart, double pitch) {
  std::vector<double> tops{0};
  for (std::size_t next = 1; next <= chart.categories.size(); ++next) {
    const bool is_close =
        !chart.breaks.empty() && next < chart.categories.size() && !begins_group(chart, next);
    tops.push_back(tops.back() + pitch + (chart.breaks.empty() ? 0 : is_close ? -8 : 4));
  }
  return tops;
}

}  // namespace

std::string svg(const BarChart& chart) {
  std::vector<Key> legend;
  for (std::size_t series = 0; series < chart.series.size(); ++series) {
    const std::string& label = chart.series[series].label;
    if (!label.empty()) legend.push_back({label, {colour_of_series(chart, series)}});
  }
  Canvas canvas(chart.width, chart.title, chart.subtitle, legend);

  double names = 0;
  for (const std::string& name : chart.categories) names = std::max(names, text_width(name, font_size));
  names = std::min(names, chart.width * 0.4);
  const double left = margin + names + 8;
  const auto rows = static_cast<double>(chart.stacked ? 1 : chart.series.size());
  const double pitch = rows * (thickness + between_bars) - between_bars + between_categories;
  const std::vector<double> tops = tops_of(chart, pitch);
  double values = room_for_value;
  for (const std::string& note : chart.notes)
    values = std::max(values, text_width(note, font_size) - margin / 2);
  const Box area{left, canvas.top() + (chart.limits.empty() ? 0 : 14), chart.width - left - margin - values,
                 tops.back()};
  const std::vector<Bar> bars = bars_of(chart);
  const Track track{ruler_of(chart, bars), area};
  const double bottom = canvas.horizontal_axis(area, track.ruler, chart.axis.title);

  for (const Limit& limit : chart.limits) {
    if (!track.ruler.contains(limit.value)) continue;
    const double x = track.x_of(limit.value);
    canvas.line({x, area.top}, {x, area.bottom()}, {grey, 1.5, true});
    canvas.text({x, area.top - 9}, shortened(limit.label, font_size, 2 * std::min(x, chart.width - x)),
                Anchor::middle);
  }
  const auto top_of = [&](std::size_t category) { return area.top + tops[category]; };
  for (std::size_t category = 0; category < chart.categories.size(); ++category) {
    const bool is_in_group = category > 0 && !chart.breaks.empty() && !begins_group(chart, category);
    if (is_in_group && chart.categories[category] == chart.categories[category - 1]) continue;
    canvas.text({left - 8, top_of(category) + pitch / 2},
                shortened(chart.categories[category], font_size, names), Anchor::end, ink);
  }
  for (const Bar& bar : bars) {
    const auto row = static_cast<double>(chart.stacked ? 0 : bar.series);
    draw_bar(canvas, chart, track, bar,
             top_of(bar.category) + between_categories / 2 + row * (thickness + between_bars));
  }
  canvas.line({track.x_of(0), area.top}, {track.x_of(0), area.bottom()}, {grey});
  return canvas.finish(bottom);
}

}  // namespace weir::plot
