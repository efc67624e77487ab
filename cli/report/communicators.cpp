// Time by communicator.
#include <fmt/core.h>

#include <algorithm>

#include "cli/plot/chart.hpp"
#include "cli/report/sections.hpp"

namespace weir::report {
namespace {

constexpr std::size_t most_families = 8;

struct Split {
  double waiting = 0, transfer = 0;
};

struct Sums {
  Family family;
  double seconds = 0;
  std::vector<Split> by_run;
};

// The costliest first.
std::vector<Sums> sums_by_family(const Results& results) {
  std::map<std::string, Sums> by_label;
  for (std::size_t i = 0; i < results.runs.size(); ++i) {
    const std::optional<Profile>& profile = results.runs[i].profile;
    if (!profile) continue;
    for (const Calls& calls : profile->calls) {
      Sums& sums = by_label[calls.family.label()];
      sums.family = calls.family;
      sums.by_run.resize(results.runs.size());
      sums.by_run[i].waiting += calls.waiting / profile->ranks;
      sums.by_run[i].transfer += calls.transfer / profile->ranks;
      sums.seconds += calls.waiting + calls.transfer;
    }
  }
  std::vector<Sums> all;
  for (const auto& entry : by_label) {
    if (entry.second.seconds > 0) all.push_back(entry.second);
  }
  std::ranges::stable_sort(all, std::greater(), &Sums::seconds);
  return all;
}

plot::BarChart chart_of(const Results& results, const std::vector<Sums>& families) {
  plot::BarChart chart{"Time in MPI by communicator",
                       families.size() > most_families
                           ? fmt::format("The costliest {} of {}", most_families, count_of(families.size()))
                           : "",
                       {"Simulated time of the average rank", plot::Unit::seconds}};
  chart.stacked = true;
  chart.series = {{"Waiting for late ranks", {}, {}, 4}, {"Transfer", {}, {}, 0}};
  for (std::size_t place = 0; place < std::min(families.size(), most_families); ++place) {
    const Sums& sums = families[place];
    for (std::size_t i = 0; i < results.runs.size(); ++i) {
      if (!results.runs[i].profile) continue;
      const Split& split = sums.by_run[i];
      chart.categories.push_back(sums.family.label());
      chart.series[0].values.push_back(split.waiting);
      chart.series[1].values.push_back(split.transfer);
      chart.notes.push_back((results.runs.size() > 1 ? results.runs[i].mode + ": " : "") +
                            time_of(split.waiting + split.transfer));
    }
    chart.breaks.push_back(chart.categories.size());
  }
  return chart;
}

// Sizes and algorithms are merged, as are the calls that start and end an operation.
Table table_of(const Profile& profile) {
  std::map<Cells, Calls> merged;
  for (const Calls& calls : profile.calls) {
    const auto [place, is_new] =
        merged.try_emplace({calls.family.label(), calls.operation, calls.path}, calls);
    if (is_new) continue;
    for (double Calls::*sum : {&Calls::operations, &Calls::bytes, &Calls::waiting, &Calls::transfer})
      place->second.*sum += calls.*sum;
  }
  std::vector<const Calls*> rows;
  rows.reserve(merged.size());
  for (const auto& entry : merged) rows.push_back(&entry.second);
  std::ranges::stable_sort(rows, std::greater(),
                           [](const Calls* row) { return row->waiting + row->transfer; });

  Table table{{"Calls", "Waiting", "Transfer", "Path", "Mean size", "Count, all ranks"}};
  for (const Calls* row : rows) {
    if (row->waiting + row->transfer == 0 && !row->is_collective()) continue;
    const bool is_counted = row->operations > 0 && row->kind != "other";
    table.rows.push_back({row->operation + (row->family.size == 0 ? "" : " on " + row->family.label()),
                          time_of(row->waiting / profile.ranks), time_of(row->transfer / profile.ranks),
                          row->path, is_counted ? size_of(row->bytes / row->operations) : "–",
                          is_counted ? count_of(row->operations) : "–"});
  }
  return table;
}

// All that a summary tells.
void add_collectives(Html& html, const Run& run) {
  if (run.collectives.empty()) return;
  html.section("Time by collective");
  Table table{{"Collective", "Path", "Algorithm", "Calls", "Simulated time"}, 3};
  for (const Collective& row : run.collectives)
    table.rows.push_back({row.name, row.path, row.algorithm, count_of(row.calls), time_of(row.seconds)});
  html.table(table);
  html.note(fmt::format("Mode {}. Each figure is that of the rank where it is largest, waiting included.",
                        run.mode));
}

}  // namespace

void add_communicators(Html& html, const Results& results) {
  const Run& shown = *main_run(results);
  if (!shown.profile) return add_collectives(html, shown);
  const std::vector<Sums> families = sums_by_family(results);
  if (families.empty()) return;
  html.section("Time by communicator");
  html.chart(chart_of(results, families),
             "Communicators of one name and size, such as all the rows of a grid, are taken together. "
             "MPI_Comm_set_name gives them their names.");
  html.paragraph(fmt::format("The calls of mode {}, with the times of the average rank:", shown.mode));
  html.table(table_of(*shown.profile));
  for (const Run& run : results.runs) {
    if (run.profile && &run != &shown)
      html.folded_table("The calls of mode " + run.mode, table_of(*run.profile));
  }
}

}  // namespace weir::report
