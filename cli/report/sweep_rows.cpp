#include "cli/report/sweep_rows.hpp"

#include <algorithm>
#include <cmath>

#include "cli/sweep/plots.hpp"
#include "cli/sweep/results.hpp"

namespace weir::report {
namespace {

using sweep::cell;
using sweep::Row;

// The key whose values go to --collectives, whatever its name.
std::string key_of_modes(sweep::Grid grid) {
  for (sweep::Variable& variable : grid.variables) variable.values = {"{" + variable.key + "}"};
  const sweep::Arguments words = grid.command_at(sweep::Point(grid.variables.size()), "");
  for (const sweep::Variable& variable : grid.variables) {
    const std::string& place = variable.values[0];
    for (std::size_t i = 1; i < words.size(); ++i) {
      if ((words[i - 1] == "--collectives" && words[i] == place) || words[i] == "--collectives=" + place)
        return variable.key;
    }
  }
  return "";
}

}  // namespace

Sweep::Sweep(const sweep::Folder& folder)
    : table_(collect(folder)),
      figures_(usual_figures(table_)),
      is_of_comparisons_(folder.grid().command.at(0) == "compare"),
      mode_column_(is_of_comparisons_ ? table_.column_for("mode") : key_of_modes(folder.grid())) {
  for (const sweep::Columns& columns : {table_.keys, table_.labels}) {
    for (const std::string& column : columns) dimensions_.emplace_back(table_, column);
  }
}

std::string Sweep::place_of(const Row& row, std::string_view without) const {
  std::string place;
  for (const sweep::Dimension& each : dimensions_) {
    if (each.column != without && !cell(row, each.column).empty())
      place += (place.empty() ? "" : ", ") + each.label(row);
  }
  return place;
}

std::vector<Sample> Sweep::samples(const std::string& column) const {
  std::vector<Sample> found;
  for (const Row& row : table_.rows) {
    if (const std::optional<double> value = sweep::as_number(cell(row, column)))
      found.push_back({*value, &row});
  }
  std::ranges::stable_sort(found, {}, &Sample::value);
  return found;
}

std::string Sweep::first_mode_of(std::initializer_list<const char*> modes) const {
  for (const char* mode : modes) {
    if (std::ranges::any_of(table_.rows, [&](const Row& row) { return cell(row, mode_column_) == mode; }))
      return mode;
  }
  return "";
}

std::vector<Sample> Sweep::gains(const std::string& mode, const std::string& reference) const {
  std::map<std::string, const Row*> references;
  for (const Row& row : table_.rows) {
    if (cell(row, mode_column_) == reference) references[place_of(row, mode_column_)] = &row;
  }
  std::vector<Sample> found;
  for (const Row& row : table_.rows) {
    const Row* const other =
        cell(row, mode_column_) == mode ? references[place_of(row, mode_column_)] : nullptr;
    if (other == nullptr) continue;
    // A comparison's own gain is the one that its interval belongs to.
    double gain = number(row, "speedup_over_" + reference);
    if (std::isnan(gain)) gain = 1 / number(*other, "speedup_over_" + mode);
    if (std::isnan(gain)) gain = seconds_of(*other) / seconds_of(row);
    if (std::isfinite(gain)) found.push_back({gain, &row, other});
  }
  std::ranges::stable_sort(found, {}, &Sample::value);
  return found;
}

bool Sweep::used_switches(const Row& row) const {
  const std::string& together = result(row, "together_path");
  return (together.empty() ? result(row, "path") : together) == "switch" || number(row, "switch_calls") > 0 ||
         number(row, "offloaded_calls") > 0;
}

bool Sweep::is_uncertain(const Sample& gain) const {
  const auto includes_one = [&](const Row& row, const Row& over) {
    const std::string name = "_speedup_over_" + cell(over, mode_column_);
    return number(row, "least" + name) <= 1 && number(row, "most" + name) >= 1;
  };
  return includes_one(*gain.row, *gain.reference) || includes_one(*gain.reference, *gain.row);
}

bool Sweep::has_noise(const Sample& gain) const {
  const auto has_measured = [&](const Row& row) {
    const std::string& fit = result(row, "replay.fit");
    return number(row, "compute_seconds") > 0 && (fit.empty() || fit == "diverged");
  };
  return !is_of_comparisons_ && (has_measured(*gain.row) || has_measured(*gain.reference));
}

const std::string& Sweep::result(const Row& row, const std::string& name) const {
  return cell(row, table_.column_for(name));
}

double Sweep::number(const Row& row, const std::string& name) const {
  return sweep::as_number(result(row, name)).value_or(NAN);
}

// A benchmark of several communicators is there to time them together.
double Sweep::seconds_of(const Row& row) const {
  for (const char* name : {"together_seconds", "seconds", "simulated_seconds"}) {
    if (const double seconds = number(row, name); !std::isnan(seconds)) return seconds;
  }
  return NAN;
}

}  // namespace weir::report
