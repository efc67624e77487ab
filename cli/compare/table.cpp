// A comparison with its modes side by side.
#include <fmt/format.h>

#include "cli/compare/comparison.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::cli {
namespace {

using Row = std::vector<std::string>;

std::string time_of(double seconds) {
  return readable_time(
      std::chrono::round<Picoseconds>(std::chrono::duration<double>(std::max(seconds, 0.0))));
}

std::string times(double factor) { return fmt::format("{:.3f}x", factor); }

std::string range(const Json& interval, std::string (*show)(double)) {
  return fmt::format("{} to {}", show(interval.at(0)), show(interval.at(1)));
}

// The baseline's first run, against itself with collectives that take no time.
std::string ceiling(const Json& baseline) {
  const Json& free = baseline.at("profile").at("free_collectives_seconds");
  if (free.is_null()) return "";
  const std::string gain =
      free > 0 ? ": a gain of " + times(baseline.at("runs_seconds").at(0).get<double>() / free.get<double>())
               : "";
  return fmt::format("# Ceiling: with free collectives, {} would take {}{}\n",
                     baseline.at("mode").get<std::string>(), time_of(free), gain);
}

std::string method(const Json& comparison) {
  if (comparison.at("method") == "no compute") return "No compute is charged, so each time is exact.";
  if (comparison.at("method") == "replay") return "Compute was measured once, and is the same in every mode.";
  return fmt::format(
      "Means of {} runs, with 95% intervals; the rows below the gains are of the first run.\n# Why: {}",
      comparison.at("modes").at(0).at("runs_seconds").size(),
      comparison.at("why_repeated").get<std::string>());
}

std::vector<Row> rows_of(const Json& comparison) {
  const Json& modes = comparison.at("modes");
  const bool has_intervals = comparison.at("method") == "repeats";
  std::vector<Row> rows;
  const auto add = [&](const std::string& title, const std::function<std::string(const Json&)>& cell) {
    Row& row = rows.emplace_back(Row{title});
    for (const Json& mode : modes) row.push_back(cell(mode));
  };
  add("# Mode", [](const Json& mode) { return mode.at("mode"); });
  add("Simulated time", [](const Json& mode) { return time_of(mode.at("simulated_seconds")); });
  if (has_intervals)
    add("  interval", [](const Json& mode) { return range(mode.at("interval_seconds"), time_of); });

  for (const Json& first : modes.at(0).at("gains")) {
    const Json& over = first.at("over");
    const auto cell = [&](const Json& mode, bool is_interval) -> std::string {
      for (const Json& gain : mode.at("gains")) {
        if (gain.at("over") != over || mode.at("mode") == over) continue;
        return is_interval ? range(gain.at("interval"), times) : times(gain.at("speedup"));
      }
      return "-";
    };
    add("Gain over " + over.get<std::string>(), [&](const Json& mode) { return cell(mode, false); });
    if (has_intervals) add("  interval", [&](const Json& mode) { return cell(mode, true); });
  }

  add("Compute, slowest rank", [](const Json& mode) { return time_of(mode.at("compute_seconds")); });
  for (const auto& kind : {std::pair{"Collectives", "collective"}, {"Point-to-point", "point-to-point"}}) {
    for (const std::string part : {"transfer", "waiting"}) {
      add(fmt::format("{}, {}", kind.first, part), [&](const Json& mode) {
        const Json& kinds = mode.at("profile").at("mean_rank");
        return time_of(kinds.contains(kind.second) ? kinds[kind.second].at(part + "_seconds").get<double>()
                                                   : 0);
      });
    }
  }
  add("Collectives offloaded", [](const Json& mode) {
    return fmt::format("{} of {}", mode.at("offloaded_calls").dump(), mode.at("collective_calls").dump());
  });
  return rows;
}

}  // namespace

std::string comparison_table(const Json& comparison, const Machine& machine) {
  const std::vector<Row> rows = rows_of(comparison);
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text = fmt::format("# {}\n# {}\n", machine.description(), method(comparison));
  for (const Row& row : rows) {
    text += fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) text += fmt::format("   {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  text += "# Transfer and waiting for late ranks are those of the average rank.\n";
  const Json& modes = comparison.at("modes");
  const auto is_sharp = [](const Json& mode) {
    return mode.at("mode").get<std::string>().starts_with("sharp");
  };
  if (std::any_of(modes.begin(), modes.end(), is_sharp)) {
    text += "# A sharp mode is SHArP's published limits on Weir's links, and no measurement of SHArP.\n";
  }
  return text + ceiling(modes.at(0));
}

}  // namespace weir::cli
