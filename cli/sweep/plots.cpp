#include "cli/sweep/plots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/sweep/dimension.hpp"

namespace weir::sweep {
namespace {

constexpr std::size_t series_a_plot = 8;  // the palette's colours
constexpr std::size_t most_pages = 24;

// Several, if the seed varies.
struct Samples {
  std::vector<double> values;
  std::optional<double> bound;

  [[nodiscard]] double mean() const {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  }
};

struct Curve {
  std::string label;
  std::map<std::string, Samples> by_x;
};

struct Page {
  std::string title, subtitle, figure;
  std::vector<Curve> curves;
};

bool is_averaged(const Dimension& dimension, const Dimension& x) {
  return dimension.column == "seed" && &dimension != &x;
}

std::vector<Curve> curves_of(const Table& table, const std::string& figure,
                             const std::vector<Dimension>& dimensions, const Dimension& x) {
  std::vector<Curve> curves;
  std::map<std::string, std::size_t> places;
  for (const Row& row : table.rows) {
    const std::optional<double> value = as_number(cell(row, figure));
    if (!value || cell(row, x.column).empty()) continue;
    std::string label;
    for (const Dimension& other : dimensions) {
      if (&other != &x && !is_averaged(other, x)) label += (label.empty() ? "" : ", ") + other.label(row);
    }
    const auto [place, is_new] = places.emplace(label, curves.size());
    if (is_new) curves.push_back({label});
    Samples& samples = curves[place->second].by_x[cell(row, x.column)];
    samples.values.push_back(*value);
    const std::optional<double> bound =
        figure == "seconds" ? as_number(cell(row, "bound_seconds")) : std::nullopt;
    if (bound) samples.bound = std::min(*bound, samples.bound.value_or(*bound));
  }
  return curves;
}

plot::Axis value_axis(const Page& page) {
  const plot::Unit unit = unit_of(page.figure);
  if (unit != plot::Unit::seconds) return {page.figure, unit};
  return {page.figure.find("wall") == std::string::npos ? "Simulated time" : "Wall-clock time", unit};
}

// Curves with the same bound share one grey line.
void add_bounds(plot::Chart& chart, std::vector<plot::Series> bounds) {
  const auto is_like_first = [&](const plot::Series& bound) { return bound.points == bounds[0].points; };
  if (bounds[0].points.empty()) return;
  if (std::ranges::all_of(bounds, is_like_first)) bounds = {{"", bounds[0].points, plot::Style::limit}};
  chart.series.insert(chart.series.end(), bounds.begin(), bounds.end());
  chart.series.push_back({"bound", {}, plot::Style::limit});
}

std::string as_lines(const Page& page, const Dimension& x) {
  plot::Chart chart{page.title, page.subtitle, x.axis, value_axis(page)};
  std::vector<plot::Series> bounds;
  double least = HUGE_VAL, most = 0;
  for (const Curve& curve : page.curves) {
    plot::Series& bound = bounds.emplace_back(plot::Series{"", {}, plot::Style::limit, chart.series.size()});
    plot::Series& series = chart.series.emplace_back(plot::Series{curve.label});
    for (const auto& [value, samples] : curve.by_x) {
      series.points.push_back({x.numbers.at(value), samples.mean()});
      if (samples.bound) bound.points.push_back({x.numbers.at(value), *samples.bound});
      least = std::min(least, samples.mean());
      most = std::max(most, samples.mean());
    }
    for (plot::Series* line : {&series, &bound}) std::ranges::sort(line->points, {}, &plot::Point::x);
  }
  if (least > 0 && most > 30 * least && chart.y.unit != plot::Unit::share) chart.y.scale = plot::Scale::log10;
  add_bounds(chart, bounds);
  return svg(chart);
}

std::string as_bars(const Page& page, const Dimension& x) {
  plot::BarChart chart{page.title, page.subtitle, value_axis(page), x.values};
  for (const Curve& curve : page.curves) {
    plot::Bars& bars = chart.series.emplace_back(plot::Bars{curve.label});
    for (const std::string& value : x.values) {
      const Samples samples = curve.by_x.contains(value) ? curve.by_x.at(value) : Samples{{NAN}};
      bars.values.push_back(samples.mean());
      bars.whiskers.push_back({std::ranges::min(samples.values), std::ranges::max(samples.values)});
    }
  }
  return svg(chart);
}

std::string file_name(const std::string& figure, const std::string& x, std::size_t page) {
  constexpr std::size_t longest = 100;
  std::string name = fmt::format("{}-by-{}{}.svg", figure, x.substr(0, longest),
                                 page == 0 ? "" : fmt::format("-{}", page + 1));
  std::ranges::replace(name, '/', '_');
  return name;
}

}  // namespace

Columns usual_figures(const Table& table) {
  Columns figures{"seconds",
                  "p99_seconds",
                  "after_last_seconds",
                  "together_seconds",
                  "overlap",
                  "link_share",
                  "latency.mean_seconds",
                  "latency.p99_seconds",
                  "completion.mean_seconds",
                  "completion.p99_seconds",
                  "delivered.bytes_per_second",
                  "simulated_seconds"};
  std::erase_if(figures, [&](const std::string& figure) { return !table.has(figure); });
  std::ranges::copy_if(table.columns, std::back_inserter(figures),
                       [](const std::string& column) { return column.starts_with("speedup_over_"); });
  return figures;
}

std::map<std::string, std::string> draw(const Table& table, const Columns& figures,
                                        const std::string& command) {
  std::vector<Dimension> dimensions;
  for (const Columns& columns : {table.keys, table.labels}) {
    for (const std::string& column : columns) dimensions.emplace_back(table, column);
  }
  const bool has_sizes = std::ranges::count(table.labels, "bytes") > 0;

  std::map<std::string, std::string> files;
  for (const Dimension& x : dimensions) {
    if (has_sizes ? x.column != "bytes" : x.values.size() < 2) continue;
    const bool has_means =
        std::ranges::any_of(dimensions, [&](const Dimension& each) { return is_averaged(each, x); });
    for (const std::string& figure : figures) {
      const std::vector<Curve> curves = curves_of(table, figure, dimensions, x);
      const std::size_t pages = (curves.size() + series_a_plot - 1) / series_a_plot;
      for (std::size_t number = 0; number < std::min(pages, most_pages); ++number) {
        Page page{fmt::format("{} by {}", figure, x.column),
                  command + (has_means ? "; means over the seeds" : ""), figure};
        if (pages > 1) page.title += fmt::format(" ({} of {})", number + 1, pages);
        const auto first = curves.begin() + static_cast<std::ptrdiff_t>(number * series_a_plot);
        page.curves.assign(first, first + std::min<std::ptrdiff_t>(series_a_plot, curves.end() - first));
        files[file_name(figure, x.column, number)] = x.numbers.empty() ? as_bars(page, x) : as_lines(page, x);
      }
    }
  }
  return files;
}

// Its title tells: "seconds-by-n-2.svg" has "seconds by n (2 of 3)".
bool is_plot(const Path& file) {
  constexpr std::string_view by = "-by-";
  std::string title = file.stem();
  const std::size_t place = title.find(by);
  if (place == std::string::npos || !is_regular_file(file)) return false;
  if (file.extension() != ".svg") return file.string().ends_with(".svg.partial");
  title.replace(place, by.size(), " by ");
  const std::string text = read_text(file);
  if (text.find(">" + title + "<") != std::string::npos) return true;
  const std::size_t dash = title.rfind('-');
  return text.find(">" + title + " (1 of ") != std::string::npos ||
         (dash != std::string::npos &&
          text.find(">" + title.replace(dash, 1, " (") + " of ") != std::string::npos);
}

}  // namespace weir::sweep
