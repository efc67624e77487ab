// The page of `weir sweep`.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/report/sections.hpp"
#include "cli/report/sweep_rows.hpp"
#include "cli/report/verdict.hpp"
#include "cli/sweep/plots.hpp"
#include "cli/sweep/results.hpp"

namespace weir::report {
namespace {

using plot::Unit;
using sweep::cell;
using sweep::Row;

constexpr std::size_t most_plots = 24;

std::string range_of(const Sweep& sweep, const std::vector<Sample>& samples, Unit unit,
                     std::string_view without) {
  const auto at = [&](const Sample& sample) {
    const std::string place = sweep.place_of(*sample.row, without);
    return shown(sample.value, unit) + (place.empty() ? "" : " at " + place);
  };
  return samples.size() == 1 ? at(samples[0]) + "."
                             : fmt::format("from {} to {}.", at(samples.front()), at(samples.back()));
}

void judge_offload(Verdict& verdict, const Sweep& sweep, const std::vector<Sample>& gains) {
  std::size_t wins = 0, losses = 0;
  for (const Sample& gain : gains) {
    if (std::abs(gain.value - 1) >= least_difference && !sweep.is_uncertain(gain))
      ++(gain.value > 1 ? wins : losses);
  }
  verdict.outcome = wins > 0 && losses > 0 ? Outcome::mixed
                    : wins > 0             ? Outcome::gain
                    : losses > 0           ? Outcome::loss
                                           : Outcome::even;
  verdict.headline = fmt::format("Offload pays in {} of {}, and loses in {}.", count_of(wins),
                                 count_of(gains.size(), "case"), losses == 0 ? "none" : count_of(losses));
}

void add_range(Verdict& verdict, const std::vector<Sample>& gains, const std::string& name,
               const std::string& label) {
  if (gains.empty()) return;
  verdict.figures.push_back({"least_" + name, "Least " + label, Unit::factor, {gains.front().value}});
  verdict.figures.push_back({"most_" + name, "Most " + label, Unit::factor, {gains.back().value}});
}

void add_gains(Verdict& verdict, const Sweep& sweep, const std::vector<Sample>& offloaded,
               const std::vector<Sample>& on_hosts) {
  const auto add_finding = [&](const std::vector<Sample>& gains, const std::string& title) {
    if (!gains.empty())
      verdict.findings.push_back({title, range_of(sweep, gains, Unit::factor, sweep.mode_column())});
  };
  const std::string &mode = verdict.mode, &over = verdict.over;
  add_range(verdict, offloaded, "gain", "gain over " + over);
  add_range(verdict, on_hosts, "host_gain", "gain without offload");
  add_finding(offloaded, fmt::format("The gain of {} over {}{}:", mode, over,
                                     on_hosts.empty() ? "" : ", where it offloads"));
  add_finding(
      on_hosts,
      fmt::format("Where nothing was offloaded, the gain of {}'s host algorithms over {}:", mode, over));
  for (const std::string other : {"sharp1", "sharp2", "sharp3", "sharp"}) {
    if (other == "sharp1" && sweep.gains(mode, "sharp2").empty()) continue;
    add_finding(sweep.gains(mode, other), fmt::format("The gain of {} over {}:", mode, other));
  }
}

void add_ceilings(Verdict& verdict, const Sweep& sweep) {
  std::vector<Sample> ceilings = sweep.samples("profile.free_collectives_seconds");
  for (Sample& each : ceilings)
    each.value = sweep::as_number(cell(*each.row, "simulated_seconds")).value_or(NAN) / each.value;
  std::erase_if(ceilings, [&](const Sample& each) {
    const bool is_a_mean =
        !cell(*each.row, "least_simulated_seconds").empty();  // but the profile is of one run
    return is_a_mean || cell(*each.row, sweep.mode_column()) != verdict.over || !std::isfinite(each.value);
  });
  std::ranges::stable_sort(ceilings, {}, &Sample::value);
  if (!ceilings.empty())
    verdict.findings.push_back({"The ceiling, with free collectives:",
                                range_of(sweep, ceilings, Unit::factor, sweep.mode_column())});
}

void judge_gains(Verdict& verdict, const Sweep& sweep) {
  const std::string mode = sweep.first_mode_of({"auto", "switch"}),
                    over = sweep.first_mode_of({"host", "mpich"});
  if (mode.empty() || over.empty()) return;
  std::vector<Sample> offloaded, on_hosts;
  bool has_noise = false;
  for (const Sample& gain : sweep.gains(mode, over)) {
    (sweep.used_switches(*gain.row) ? offloaded : on_hosts).push_back(gain);
    has_noise = has_noise || sweep.has_noise(gain);
  }
  if (offloaded.empty() && on_hosts.empty()) return;

  verdict.mode = mode;
  verdict.over = over;
  verdict.outcome = Outcome::not_shown;
  if (offloaded.empty()) {
    verdict.headline = fmt::format("Nothing was offloaded: mode {} kept {} on the hosts.", mode,
                                   count_of(on_hosts.size(), "case"));
  } else if (has_noise) {
    verdict.headline = "Neither gain nor loss is shown: each point measured its own compute.";
  } else {
    judge_offload(verdict, sweep, offloaded);
    if (!on_hosts.empty())
      verdict.headline +=
          fmt::format(" Nothing was offloaded in {}.", count_of(on_hosts.size(), "other case"));
  }
  add_gains(verdict, sweep, offloaded, on_hosts);
  add_ceilings(verdict, sweep);
  if (has_noise) {
    verdict.cautions.push_back({"Each point measured its own compute, so noise may pass for a gain.",
                                "Sweep over weir compare, which charges all modes the same."});
  }
  if (over == "mpich") verdict.cautions.push_back(caution_on_mpich());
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
  verdict.cautions.push_back({"All times are simulated, and none is a measurement of hardware."});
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
  if (!sweep.first_mode_of({"sharp1", "sharp2", "sharp3", "sharp"}).empty())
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
