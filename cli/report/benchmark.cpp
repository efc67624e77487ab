// The page of `weir bench`.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/report/limits.hpp"
#include "cli/report/remedies.hpp"
#include "cli/report/sections.hpp"
#include "cli/report/verdict.hpp"

namespace weir::report {
namespace {

using plot::Unit;
using Rows = std::vector<Measurement>;

struct Column {
  const char *name, *title;
  Unit unit;
};

constexpr std::array<Column, 10> columns{{{"seconds", "Latency", Unit::seconds},
                                          {"median_seconds", "Median", Unit::seconds},
                                          {"p99_seconds", "99th percentile", Unit::seconds},
                                          {"after_last_seconds", "After the last arrival", Unit::seconds},
                                          {"together_seconds", "All communicators at once", Unit::seconds},
                                          {"host_overhead_seconds", "Host overhead", Unit::seconds},
                                          {"overlap", "Overlap", Unit::share},
                                          {"bound_seconds", "Limit", Unit::seconds},
                                          {"bytes_per_second", "Rate", Unit::bytes_per_second},
                                          {"link_share", "Of link", Unit::share}}};

double figure(const Measurement& row, const std::string& name) { return figure_of(row.figures, name); }
double over_limit(const Measurement& row) { return figure(row, "seconds") / figure(row, "bound_seconds"); }
std::string size_in(const Measurement& row) { return size_of(figure(row, "bytes")); }

std::string sizes_in(const Rows& rows) {
  return rows.size() == 1 ? "At " + size_in(rows[0])
                          : "From " + size_in(rows.front()) + " to " + size_in(rows.back());
}

// Stretches of sizes with one path and reason.
std::vector<Rows> stretches_of(const Rows& rows) {
  std::vector<Rows> stretches;
  for (const Measurement& row : rows) {
    if (stretches.empty() || stretches.back()[0].path != row.path || stretches.back()[0].reason != row.reason)
      stretches.emplace_back();
    stretches.back().push_back(row);
  }
  return stretches;
}

Verdict verdict_on(const Results& results, const Rows& rows) {
  const Measurement &first = rows.front(), &last = rows.back();
  const bool has_bytes = figure(first, "bytes") > 0, has_limit = std::isfinite(over_limit(first));
  const std::string at = has_bytes ? " at " + size_in(first) : "";
  Verdict verdict{
      .headline = fmt::format("{} takes {}{}", results.benchmark, time_of(figure(first, "seconds")), at),
      .mode = results.runs[0].mode};
  verdict.figures.push_back(
      {"latency_seconds", "Simulated latency" + at, Unit::seconds, {figure(first, "seconds")}});
  if (has_limit) {
    verdict.figures.push_back(
        {"bound_seconds", "Its limit", Unit::seconds, {figure(first, "bound_seconds")}});
    verdict.findings.push_back(
        {fmt::format(
             "The ceiling is {}{}{}.", times(over_limit(first)), at,
             rows.size() > 1 ? fmt::format(", and {} at {}", times(over_limit(last)), size_in(last)) : ""),
         fmt::format("No network with these links could gain more over this run. {}", meaning_of_limit)});
  }
  if (has_bytes && has_limit && rows.size() > 1) {
    verdict.headline += fmt::format(", and reaches {} of link rate at {}",
                                    percent(figure(last, "link_share")), size_in(last));
    verdict.figures.push_back({"bytes_per_second",
                               "Rate at " + size_in(last),
                               Unit::bytes_per_second,
                               {figure(last, "bytes_per_second")}});
    verdict.figures.push_back({"link_share", "Of link rate", Unit::share, {figure(last, "link_share")}});
  }
  verdict.headline += ".";
  for (const Rows& stretch : stretches_of(rows)) {
    const Measurement& row = stretch[0];
    const std::string sizes = has_bytes ? sizes_in(stretch) + " it" : "It";
    if (row.path == "switch") verdict.findings.push_back({sizes + " ran in the switches."});
    if (row.path != "host") continue;
    const Remedy remedy = remedy_for(row.reason, results);
    verdict.findings.push_back(
        {fmt::format("{} ran on the hosts: {}.", sizes, row.reason), remedy.advice, remedy.setting});
  }
  if (!first.path.empty()) {
    verdict.findings.push_back(
        {"What does offload gain?",
         "One mode cannot tell. Sweep over the modes, with this benchmark's other options:",
         shell_words({"weir", "sweep", "--vary", "collectives=host,auto", "--", "bench", results.benchmark,
                      "-n", std::to_string(results.ranks)})});
  }
  verdict.cautions = cautions(results);
  return verdict;
}

void add_charts(Html& html, const Results& results, const Rows& rows) {
  const std::string subtitle =
      fmt::format("{}; {}; mode {}{}", count_of(results.ranks, "rank"), results.network, results.runs[0].mode,
                  rows.size() < results.measurements.size() ? "; the first communicator" : "");
  plot::Chart latency = latency_chart("Latency of " + results.benchmark, subtitle);
  plot::Chart bandwidth = bandwidth_chart("Bandwidth of " + results.benchmark, subtitle, results.link_rate);
  const auto series = [&](const std::string& label, const std::function<double(const Measurement&)>& value) {
    plot::Series made{label, {}, label == "Limit" ? plot::Style::limit : plot::Style::marked_line};
    for (const Measurement& row : rows) made.points.push_back({figure(row, "bytes"), value(row)});
    return made;
  };
  for (const Column& column : columns) {
    if (column.unit != Unit::seconds || !rows[0].figures.contains(column.name)) continue;
    latency.series.push_back(
        series(column.title, [&](const Measurement& row) { return figure(row, column.name); }));
  }
  bandwidth.series = {series("Rate", [](const Measurement& row) { return figure(row, "bytes_per_second"); }),
                      series("Limit", [](const Measurement& row) {
                        return figure(row, "bytes_per_second") * over_limit(row);
                      })};
  html.chart(latency, results.benchmark == "pingpong" ? "Half a round trip."
                                                      : "From a common start to the last rank's finish.");
  html.chart(bandwidth, "The bytes that the busiest link must carry, over the latency.");
}

Table table_of(const Rows& rows, bool has_several) {
  Table table{{"Size", "Path"}, 2};
  for (const Measurement& row : rows) {
    table.rows.push_back(
        {size_in(row) + (has_several ? fmt::format(", communicator {}", row.communicator) : ""),
         row.path.empty() ? "–" : row.path + (row.algorithm.empty() ? "" : ", ") + row.algorithm});
  }
  for (const Column& column : columns) {
    if (!rows[0].figures.contains(column.name)) continue;
    table.heads.emplace_back(column.title);
    for (std::size_t i = 0; i < rows.size(); ++i)
      table.rows[i].push_back(shown(figure(rows[i], column.name), column.unit));
  }
  return table;
}

}  // namespace

void describe_benchmark(Page& page, const Results& results) {
  page.title = "Benchmark of " + results.benchmark;
  Rows first = results.measurements;
  std::erase_if(first, [](const Measurement& row) { return row.communicator != 0; });
  if (first.empty()) {
    page.verdict = {Outcome::incomplete, "No verdict: the benchmark measured nothing."};
    return;
  }
  page.verdict = verdict_on(results, first);
  page.body.section("Against the limit");
  if (first.size() > 1) add_charts(page.body, results, first);
  page.body.table(table_of(results.measurements, first.size() < results.measurements.size()));
}

}  // namespace weir::report
