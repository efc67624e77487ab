// The page of `weir traffic`.
#include <fmt/core.h>

#include <cmath>

#include "cli/report/sections.hpp"
#include "cli/report/verdict.hpp"
#include "cli/sweep/files.hpp"

namespace weir::report {
namespace {

using plot::Unit;

struct Line {
  const char *name, *title;
  Unit unit;
  bool is_in_verdict = false;
};

constexpr std::array<Line, 13> lines{
    {{"offered.bytes", "Offered", Unit::bytes},
     {"offered.link_share", "Offered, of link rate", Unit::share},
     {"delivered.bytes", "Delivered", Unit::bytes, true},
     {"delivered.bytes_per_second", "Delivered rate", Unit::bytes_per_second},
     {"delivered.link_share", "Delivered, of link rate", Unit::share, true},
     {"latency.mean_seconds", "Latency, mean", Unit::seconds},
     {"latency.median_seconds", "Latency, median", Unit::seconds},
     {"latency.p99_seconds", "Latency, 99th percentile", Unit::seconds, true},
     {"latency.max_seconds", "Latency, most", Unit::seconds},
     {"completion.mean_seconds", "Completion, mean", Unit::seconds},
     {"completion.median_seconds", "Completion, median", Unit::seconds},
     {"completion.p99_seconds", "Completion, 99th percentile", Unit::seconds, true},
     {"completion.max_seconds", "Completion, most", Unit::seconds}}};

Finding finding_on(const Workload& workload) {
  const auto figure = [&](const char* name) { return figure_of(workload.figures, name); };
  std::string text = fmt::format("{}. It delivered {} of {} offered.", workload.description,
                                 size_of(figure("delivered.bytes")), size_of(figure("offered.bytes")));
  for (const std::string& note : workload.notes) text += fmt::format(" Note: {}.", note);
  return {workload.name + ":", text};
}

Verdict verdict_on(const Results& results) {
  const double seconds = results.runs[0].seconds;
  Verdict verdict{.figures = {{"simulated_seconds", "Simulated time", Unit::seconds, {seconds}}}};
  double bytes = 0;
  for (const Workload& workload : results.workloads) {
    bytes += figure_of(workload.figures, "delivered.bytes");
    verdict.findings.push_back(finding_on(workload));
    const bool is_alone = results.workloads.size() == 1;
    for (const Line& line : lines) {
      if (!line.is_in_verdict || !workload.figures.contains(line.name)) continue;
      verdict.figures.push_back(
          {(is_alone ? "" : fmt::format("{}.", verdict.findings.size() - 1)) + line.name,
           (is_alone ? "" : workload.name + ": ") + line.title,
           line.unit,
           {workload.figures.at(line.name)}});
    }
  }
  verdict.headline = fmt::format("The network delivered {} in a run of {} of simulated time.", size_of(bytes),
                                 time_of(seconds));
  verdict.cautions = cautions(results);
  return verdict;
}

Table table_of(const std::vector<Workload>& workloads) {
  Table table{{"Workload"}};
  for (const Workload& workload : workloads) table.heads.push_back(workload.name);
  for (const Line& line : lines) {
    Cells row{line.title};
    bool has_any = false;
    for (const Workload& workload : workloads) {
      row.push_back(shown(figure_of(workload.figures, line.name), line.unit));
      has_any = has_any || workload.figures.contains(line.name);
    }
    if (has_any) table.rows.push_back(row);
  }
  return table;
}

}  // namespace

void describe_traffic(Page& page, const Results& results) {
  Cells names;
  for (const Workload& workload : results.workloads) names.push_back(workload.name);
  page.title = names.empty() ? "Traffic" : "Traffic: " + in_words(names, 3);
  page.verdict = verdict_on(results);
  if (!names.empty()) page.body.section("Throughput and latency");
  page.body.table(table_of(results.workloads));
  for (const char* name : {"rates.svg", "queues.svg", "completion.svg"}) {
    if (is_regular_file(results.folder / name))
      page.body.picture(sweep::read_text(results.folder / name), name);
  }
  add_fallbacks(page.body, results.runs[0]);
}

}  // namespace weir::report
