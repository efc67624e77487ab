// The page of `weir sweep`. It reads the points themselves, as a sweep that was killed has no CSV.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/report/sections.hpp"
#include "cli/report/verdict.hpp"
#include "cli/sweep/dimension.hpp"
#include "cli/sweep/plots.hpp"
#include "cli/sweep/results.hpp"

namespace weir::report {
namespace {

using plot::Unit;
using sweep::cell;
using sweep::Row;

constexpr std::size_t most_plots = 24;

struct Sample {
  double value;
  const Row* row;
};

class Sweep {
 public:
  explicit Sweep(const sweep::Folder& folder) : table_(collect(folder)), figures_(usual_figures(table_)) {
    for (const sweep::Columns& columns : {table_.keys, table_.labels}) {
      for (const std::string& column : columns) dimensions_.emplace_back(table_, column);
    }
  }

  [[nodiscard]] const sweep::Table& table() const { return table_; }
  [[nodiscard]] const sweep::Columns& figures() const { return figures_; }

  // "n=16, 4 KiB".
  [[nodiscard]] std::string place_of(const Row& row, std::string_view without = "") const {
    std::string place;
    for (const sweep::Dimension& each : dimensions_) {
      if (each.column != without && !cell(row, each.column).empty())
        place += (place.empty() ? "" : ", ") + each.label(row);
    }
    return place;
  }

  [[nodiscard]] std::vector<Sample> samples(const std::string& column) const {
    std::vector<Sample> found;
    for (const Row& row : table_.rows) {
      if (const std::optional<double> value = sweep::as_number(cell(row, column)))
        found.push_back({*value, &row});
    }
    std::ranges::stable_sort(found, {}, &Sample::value);
    return found;
  }

  // The column that tells modes apart, if any does.
  [[nodiscard]] std::string mode_column() const { return table_.has("mode") ? "mode" : "collectives"; }

  [[nodiscard]] std::string first_mode_of(std::initializer_list<const char*> modes) const {
    const std::string column = mode_column();
    for (const char* mode : modes) {
      if (std::ranges::any_of(table_.rows, [&](const Row& row) { return cell(row, column) == mode; }))
        return mode;
    }
    return "";
  }

  // Of `mode` over `reference`, wherever both ran. The least first.
  [[nodiscard]] std::vector<Sample> gains(const std::string& mode, const std::string& reference) const {
    const std::string column = mode_column();
    std::vector<Sample> found = samples("speedup_over_" + reference);
    const auto is_of_another = [&](const Sample& each) { return cell(*each.row, column) != mode; };
    if (found.empty()) {
      found = samples(table_.has("seconds") ? "seconds" : "simulated_seconds");
      std::map<std::string, double> before;
      for (const Sample& each : found) {
        if (cell(*each.row, column) == reference) before[place_of(*each.row, column)] = each.value;
      }
      for (Sample& each : found) each.value = figure_of(before, place_of(*each.row, column)) / each.value;
    }
    std::erase_if(found,
                  [&](const Sample& each) { return is_of_another(each) || !std::isfinite(each.value); });
    std::ranges::stable_sort(found, {}, &Sample::value);
    return found;
  }

 private:
  sweep::Table table_;
  sweep::Columns figures_;
  std::vector<sweep::Dimension> dimensions_;
};

// Whether the row has an interval that includes 1.
bool is_uncertain(const Row& row, const std::string& over) {
  const auto end = [&](const char* which) { return sweep::as_number(cell(row, which + over)).value_or(NAN); };
  return end("least_speedup_over_") <= 1 && end("most_speedup_over_") >= 1;
}

std::string range_of(const Sweep& sweep, const std::vector<Sample>& samples, Unit unit,
                     std::string_view without) {
  const auto at = [&](const Sample& sample) {
    const std::string place = sweep.place_of(*sample.row, without);
    return shown(sample.value, unit) + (place.empty() ? "" : " at " + place);
  };
  return samples.size() == 1 ? at(samples[0]) + "."
                             : fmt::format("from {} to {}.", at(samples.front()), at(samples.back()));
}

void judge_gains(Verdict& verdict, const Sweep& sweep) {
  const std::string mode = sweep.first_mode_of({"auto", "switch"}),
                    over = sweep.first_mode_of({"host", "mpich"});
  const std::vector<Sample> gains =
      mode.empty() || over.empty() ? std::vector<Sample>() : sweep.gains(mode, over);
  if (gains.empty()) return;
  std::size_t wins = 0, losses = 0;
  for (const Sample& gain : gains) {
    if (std::abs(gain.value - 1) >= least_difference && !is_uncertain(*gain.row, over))
      ++(gain.value > 1 ? wins : losses);
  }
  verdict.mode = mode;
  verdict.over = over;
  verdict.outcome = wins > 0 && losses > 0 ? Outcome::mixed
                    : wins > 0             ? Outcome::gain
                    : losses > 0           ? Outcome::loss
                                           : Outcome::even;
  verdict.headline = fmt::format("Offload pays in {} of {}, and loses in {}.", count_of(wins),
                                 count_of(gains.size(), "case"), losses == 0 ? "none" : count_of(losses));
  verdict.figures.push_back({"least_gain", "Least gain over " + over, Unit::factor, {gains.front().value}});
  verdict.figures.push_back({"most_gain", "Most gain over " + over, Unit::factor, {gains.back().value}});
  for (const std::string other : {over.c_str(), "sharp1", "sharp2", "sharp3"}) {
    const std::vector<Sample> found = sweep.gains(mode, other);
    if (found.empty() || (other == "sharp1" && sweep.gains(mode, "sharp2").empty())) continue;
    verdict.findings.push_back({fmt::format("The gain of {} over {}:", mode, other),
                                range_of(sweep, found, Unit::factor, sweep.mode_column())});
  }

  std::vector<Sample> ceilings = sweep.samples("profile.free_collectives_seconds");
  for (Sample& each : ceilings)
    each.value = sweep::as_number(cell(*each.row, "simulated_seconds")).value_or(NAN) / each.value;
  std::erase_if(ceilings, [&](const Sample& each) {
    const bool is_a_mean =
        !cell(*each.row, "least_simulated_seconds").empty();  // but the profile is of one run
    return is_a_mean || cell(*each.row, "mode") != over || !std::isfinite(each.value);
  });
  std::ranges::stable_sort(ceilings, {}, &Sample::value);
  if (!ceilings.empty())
    verdict.findings.push_back(
        {"The ceiling, with free collectives:", range_of(sweep, ceilings, Unit::factor, "mode")});
}

Verdict verdict_on(const Sweep& sweep, const sweep::Folder& folder) {
  const std::vector<sweep::Point> points = folder.grid().points();
  double done = 0, failed = 0;
  for (const sweep::Point& point : points) {
    if (const auto outcome = outcome_of(folder, point)) ++(outcome->exit_status == 0 ? done : failed);
  }
  const double missing = static_cast<double>(points.size()) - done - failed;
  Verdict verdict{
      .headline = fmt::format("{} of {} ran to the end.", count_of(done), count_of(points.size(), "point"))};
  judge_gains(verdict, sweep);
  verdict.figures.push_back({"points_done", "Points that ran to the end", Unit::none, {done}});
  for (const std::string& figure : sweep.figures()) {
    const std::vector<Sample> samples = sweep.samples(figure);
    if (samples.empty() || figure.starts_with("speedup_over_")) continue;
    if (figure == "simulated_seconds" && sweep.table().has("seconds"))
      continue;  // a benchmark's is mostly sleep
    verdict.findings.push_back({figure + ":", range_of(sweep, samples, sweep::unit_of(figure), "")});
  }
  if (failed + missing > 0) {
    verdict.outcome = Outcome::incomplete;
    verdict.headline += fmt::format(" The sweep is incomplete: {} failed, and {} still to run.",
                                    count_of(failed), count_of(missing));
    verdict.findings.push_back(
        {"To go on,",
         "give the sweep's command again, with this for the points that failed:", "--retry-failed"});
  }
  if (done > 0) {
    verdict.findings.push_back({"Why not more?", "Each point has a report of its own, as in:",
                                shell_words({"weir", "report", folder.results(points.front())})});
  }
  verdict.cautions.push_back({"All times are simulated, and none is a measurement of hardware."});
  const std::vector<Sample> compute = sweep.samples("compute_seconds");
  if (!verdict.over.empty() && !sweep.table().has("mode") && !compute.empty() && compute.back().value > 0) {
    verdict.cautions.push_back({"Each point measured its own compute, so noise may pass for a gain.",
                                "Sweep over weir compare, which charges all modes the same."});
  }
  if (!sweep.first_mode_of({"sharp1", "sharp2", "sharp3"}).empty())
    verdict.cautions.push_back(caution_on_sharp());
  return verdict;
}

// The usual plots, and any others that --plot has left.
void add_plots(Html& html, const Sweep& sweep, const sweep::Folder& folder, const std::string& command) {
  sweep::Columns figures = sweep.figures();
  if (sweep.table().has("seconds")) std::erase(figures, "simulated_seconds");
  std::map<std::string, std::string> plots = draw(sweep.table(), figures, command);
  std::error_code ignored;
  for (const Path& file : std::filesystem::directory_iterator(folder.plots(), ignored)) {
    const std::string name = file.filename(), figure = name.substr(0, name.find("-by-"));
    if (file.extension() == ".svg" && is_regular_file(file) &&
        std::ranges::count(sweep.figures(), figure) == 0)
      plots.emplace(name, sweep::read_text(file));
  }
  if (plots.empty()) return;
  html.section("Plots");
  std::size_t count = 0;
  for (const bool are_gains : {true, false}) {
    for (const auto& [name, svg] : plots) {
      if (name.starts_with("speedup") == are_gains && ++count <= most_plots) html.picture(svg, name);
    }
  }
  if (count > most_plots)
    html.note(fmt::format("{} more are in {}.", count - most_plots, folder.plots().string()));
}

Table table_of(const Sweep& sweep) {
  Table table{{"Point"}};
  table.heads.insert(table.heads.end(), sweep.figures().begin(), sweep.figures().end());
  for (const Row& row : sweep.table().rows) {
    const std::string& error = cell(row, "error");
    Cells& cells =
        table.rows.emplace_back(Cells{sweep.place_of(row) + (error.empty() ? "" : " failed: " + error)});
    for (const std::string& figure : sweep.figures())
      cells.push_back(shown(sweep::as_number(cell(row, figure)).value_or(NAN), sweep::unit_of(figure)));
  }
  return table;
}

}  // namespace

void describe_sweep(Page& page, const Path& path) {
  const sweep::Folder folder(path, sweep::Manifest::load(path / "sweep.json").id,
                             {.allow_changed_files = true});
  const Sweep sweep(folder);
  page.title = "Sweep over " + in_words(sweep.table().keys);
  page.subtitle = "weir " + shell_words(folder.grid().command);
  page.verdict = verdict_on(sweep, folder);
  add_plots(page.body, sweep, folder, page.subtitle);
  if (!sweep.table().rows.empty()) page.body.section("The points");
  page.body.table(table_of(sweep));
}

}  // namespace weir::report
