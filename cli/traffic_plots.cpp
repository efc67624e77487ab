#include "cli/traffic_plots.hpp"

#include <fmt/core.h>
#include <fmt/ostream.h>

#include <iomanip>

#include "cli/plot/chart.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/resolve.hpp"

namespace weir::cli {
namespace {

using Traces = std::vector<TrafficHistory::Trace>;

constexpr std::size_t most_labelled = 8;

std::string subtitle(const Machine& machine) {
  return fmt::format(
      "{}; congestion.scheme={}", machine.description(),
      congestion::scheme_names.at(static_cast<std::size_t>(machine.platform.congestion.scheme)));
}

// Between its spans a trace is at 0.
plot::Chart over_time(const Traces& traces, const Machine& machine, const std::string& title,
                      const plot::Axis& axis) {
  plot::Chart chart{title, subtitle(machine), {"simulated time", plot::Unit::seconds}, axis};
  const double cycle = seconds(machine.platform.switches.cycle);
  const bool is_crowded = traces.size() > most_labelled;
  for (const TrafficHistory::Trace& trace : traces) {
    plot::Series& series = chart.series.emplace_back(plot::Series{
        is_crowded ? "" : trace.name, {}, is_crowded ? plot::Style::thin_step : plot::Style::step});
    for (const TrafficHistory::Span& span : trace.spans) {
      const double from = static_cast<double>(span.from) * cycle;
      if (!series.points.empty() && series.points.back().x == from) series.points.pop_back();
      series.points.insert(series.points.end(),
                           {{from, span.value}, {static_cast<double>(span.until) * cycle, 0}});
    }
  }
  return chart;
}

std::string table(const Traces& traces, const Machine& machine, const std::string& heading) {
  const double cycle = seconds(machine.platform.switches.cycle) * 1e9;
  std::string text = heading;
  for (std::size_t number = 0; number < traces.size(); ++number) {
    for (const TrafficHistory::Span& span : traces[number].spans) {
      text += fmt::format(
          "{},{},{:.3f},{:.3f},{:.0f}\n", number, fmt::streamed(std::quoted(traces[number].name, '"', '"')),
          static_cast<double>(span.from) * cycle, static_cast<double>(span.until) * cycle, span.value);
    }
  }
  return text;
}

plot::Chart by_size(const std::vector<traffic::Figures>& parts, const Machine& machine) {
  plot::Chart chart{"Completion time by flow size",
                    subtitle(machine),
                    {"flows of up to", plot::Unit::bytes, plot::Scale::log2},
                    {"simulated time", plot::Unit::seconds, plot::Scale::log10}};
  for (const traffic::Figures& part : parts) {
    plot::Series median{part.name + ", median"}, p99{part.name + ", 99th percentile"};
    for (const auto& [most_bytes, times] : part.by_size) {
      median.points.push_back({static_cast<double>(most_bytes), seconds(times.median)});
      p99.points.push_back({static_cast<double>(most_bytes), seconds(times.p99)});
    }
    if (!part.by_size.empty()) chart.series.insert(chart.series.end(), {p99, median});
  }
  return chart;
}

}  // namespace

void keep_plots(const ResultsFolder& results, const Machine& machine, const TrafficHistory& history,
                const std::vector<traffic::Figures>& parts) {
  if (const Traces rates = history.rates(); !rates.empty()) {
    plot::Chart chart =
        over_time(rates, machine, "Rates of flows and trees", {"delivered", plot::Unit::link_rate});
    chart.limits.push_back({"a link", platform::link_rate(machine.platform)});
    results.keep(rates_plot, plot::svg(chart));
    results.keep(rates_file, table(rates, machine, "trace,flow,from_ns,until_ns,bytes_per_second\n"));
  }
  if (const Traces queues = history.queues(); !queues.empty()) {
    results.keep(queues_plot,
                 plot::svg(over_time(queues, machine, "The longest queues", {"waiting", plot::Unit::bytes})));
    results.keep(queues_file, table(queues, machine, "trace,output,from_ns,until_ns,peak_bytes\n"));
  }
  if (const plot::Chart chart = by_size(parts, machine); !chart.series.empty())
    results.keep(completion_plot, plot::svg(chart));
}

}  // namespace weir::cli
