#include "cli/report/shares.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/report/wording.hpp"

namespace weir::report {
namespace {

const Run* first_finished(const Results& results, std::initializer_list<const char*> modes,
                          const Run* except) {
  for (const char* mode : modes) {
    if (const Run* run = results.finished(mode); run != nullptr && run != except) return run;
  }
  return nullptr;
}

// The gain of repeated runs needs its interval, for which only a wide chart has room.
std::string note_on(const Run& run, const Run* reference, bool is_wide) {
  if (run.exit_status != 0) return time_of(run.seconds) + ", ended early";

  const bool shows_gain = reference != nullptr && &run != reference && (run.samples.size() == 1 || is_wide);
  const std::optional<cli::Estimate> gain = shows_gain ? gain_of(run, *reference) : std::nullopt;
  std::string note = time_of(cli::estimate_mean(run.samples).value) + (gain ? ", " + times(gain->value) : "");
  if (gain && gain->interval)
    note += fmt::format(" ({:.2f}–{:.2f})", gain->interval->low, gain->interval->high);
  return note;
}

}  // namespace

Shares::Shares(const Run& run) : compute(run.profile->compute_seconds) {
  for (const Calls& calls : run.profile->calls) {
    waiting += calls.waiting / run.profile->ranks;
    double& transfer = !calls.is_collective() ? messages : calls.path == "switch" ? in_switches : on_hosts;
    transfer += calls.transfer / run.profile->ranks;
  }
  rest = std::max(0.0, run.seconds - compute - waiting - in_switches - on_hosts - messages);
}

// sharp1 is never the reference, so no gain over it can stand alone.
Contest::Contest(const Results& results) {
  subject = first_finished(
      results, {"auto", "switch", "sharp3", "sharp2", "sharp", "sharp1", "host", "mpich"}, nullptr);
  reference = first_finished(results, {"host", "mpich", "sharp2", "sharp3", "switch"}, subject);
}

std::optional<cli::Estimate> gain_of(const Run& run, const Run& over) {
  return cli::estimate_ratio(over.samples, run.samples);
}

std::optional<double> ceiling_of(const Run& run) {
  const std::optional<double> free = run.free_seconds();
  return free && run.seconds > 0 ? std::optional(run.seconds / *free) : std::nullopt;
}

plot::BarChart split_chart(const std::vector<Results>& programs) {
  const bool is_scaled = programs.size() > 1;
  plot::BarChart chart{
      "Where the time goes", "", {"Simulated time of the average rank", plot::Unit::seconds}};
  chart.stacked = true;
  chart.series = {{"Compute", {}, {}, 5},
                  {"Waiting for late ranks", {}, {}, 4},
                  {"Transfer in collectives", {}, {}, 0},
                  {"Transfer in other calls", {}, {}, 2},
                  {"Sleep and idle", {}, {}, 3}};
  std::vector<std::string> machines, references, repeated;
  for (const Results& program : programs) {
    const Run* const reference = Contest(program).reference;
    const Run& unit = reference != nullptr ? *reference : program.runs.at(0);
    const double scale = is_scaled ? 1 / cli::estimate_mean(unit.samples).value : 1;
    add_once(machines, fmt::format("{}; {}", count_of(program.ranks, "rank"), program.network));
    add_once(references, unit.mode);
    if (unit.samples.size() > 1) add_once(repeated, program.program());
    for (const Run& run : program.runs) {
      if (!run.profile) continue;
      const Shares shares(run);
      const std::array parts{shares.compute, shares.waiting, shares.in_switches + shares.on_hosts,
                             shares.messages, shares.rest};
      // One run of several may be far from their mean, and would belie the gain.
      const cli::Estimate time = cli::estimate_mean(run.samples);
      const double stretch = run.seconds > 0 ? time.value / run.seconds : 1;
      for (std::size_t i = 0; i < parts.size(); ++i)
        chart.series[i].values.push_back(parts[i] * stretch * scale);
      const auto [low, high] = time.interval.value_or(cli::Estimate::Interval{0, 0});
      chart.series.back().whiskers.push_back({std::max(low, 0.0) * scale, high * scale});
      chart.categories.push_back(is_scaled ? program.program() + ", " + run.mode : run.mode);
      chart.notes.push_back(note_on(run, reference, is_scaled));
    }
    if (is_scaled) chart.breaks.push_back(chart.categories.size());
  }
  chart.subtitle = in_words(machines);
  if (!repeated.empty()) {
    chart.subtitle += fmt::format(
        ". For {}, a bar is the mean of several runs with its 95% interval, split in the proportions of the "
        "first.",
        in_words(repeated));
  }
  if (is_scaled) {
    chart.axis = {fmt::format("Simulated time of the average rank, as a share of {}'s", in_words(references)),
                  plot::Unit::share};
  }

  // A part that cannot be seen needs no entry in the legend.
  double largest = 0;
  for (const plot::Bars& bars : chart.series) {
    for (const double value : bars.values) largest = std::max(largest, value);
  }
  for (plot::Bars& bars : chart.series) {
    if (std::ranges::all_of(bars.values, [&](double value) { return value < largest / 500; }))
      bars.label.clear();
  }
  return chart;
}

}  // namespace weir::report
