#include "cli/sweep/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "rtl-sim/platform/keys.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::sweep {
namespace {

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

void add_value(std::string_view text, std::vector<std::string>& values) {
  text = trimmed(text);
  if (text.empty()) refuse("a value is empty");
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos || !is_digits(text.substr(0, dots)) ||
      !is_digits(text.substr(dots + 2))) {
    values.emplace_back(text);
    return;
  }
  const std::uint64_t first = parse_count(text.substr(0, dots), 0, INT64_MAX);
  const std::uint64_t last = parse_count(text.substr(dots + 2), first, INT64_MAX);
  if (values.size() + (last - first) >= max_points) refuse("a sweep has at most {} points", max_points);
  for (std::uint64_t value = first; value <= last; ++value) values.push_back(std::to_string(value));
}

bool is_platform_key(const std::string& key) { return key.find('.') != std::string::npos; }

std::string place_of(const Variable& variable) { return "{" + variable.key + "}"; }

// In one pass, so that a value which looks like a place stays as it is.
std::string filled(std::string_view word, const std::vector<Variable>& variables, const Point& point) {
  std::string text;
  while (!word.empty()) {
    const auto found = std::ranges::find_if(
        variables, [&](const Variable& each) { return word.starts_with(place_of(each)); });
    const bool is_place = found != variables.end();
    text += is_place ? found->values[point[found - variables.begin()]] : word.substr(0, 1);
    word.remove_prefix(is_place ? place_of(*found).size() : 1);
  }
  return text;
}

}  // namespace

Variable parse_variable(const std::string& text) {
  const std::size_t equals = text.find('=');
  std::string_view key = trimmed(std::string_view(text).substr(0, equals));
  key.remove_prefix(std::min(key.size(), key.find_first_not_of('-')));
  if (equals == std::string::npos || key.empty()) refuse("'{}' is not KEY=a,b,c", text);

  Variable variable{std::string(key)};
  std::string value;
  for (const char letter : text.substr(equals + 1) + ",") {
    if (letter != ',') {
      value += letter;
    } else if (value.ends_with('\\')) {
      value.back() = ',';
    } else {
      reading(key, [&] { add_value(value, variable.values); });
      value.clear();
    }
  }
  if (!value.empty()) refuse("{}: the last value ends in a backslash", key);
  std::set<std::string_view> seen;
  for (const std::string& each : variable.values) {
    if (!seen.insert(each).second) refuse("{}: '{}' is given twice", key, each);
  }
  return variable;
}

std::string name_of(const Point& point) { return fmt::format("{}", fmt::join(point, "-")); }

void Grid::check() const {
  const Words commands{"run", "bench", "traffic", "compare"};
  if (command.empty()) refuse("no command to sweep; end with one, as in: -- bench allreduce -n 16");
  if (std::ranges::count(commands, command[0]) == 0) {
    refuse("the command after -- begins with one of {}, not with '{}'{}", listed(commands), command[0],
           suggestion(command[0], commands));
  }
  std::size_t count = 1;
  for (const Variable& variable : variables) {
    count *= variable.values.size();
    if (count > max_points) refuse("--vary: a sweep has at most {} points", max_points);
    reading("--vary", [&] { check(variable); });
  }
}

void Grid::check(const Variable& variable) const {
  if (std::ranges::count(variables, variable.key, &Variable::key) > 1)
    refuse("{} is varied twice", variable.key);
  if (has_place_for(variable) || !is_platform_key(variable.key)) return;
  const platform::Key& key = platform::find_key(variable.key);
  for (const std::string& value : variable.values) {
    Platform scratch;
    reading(key.name, [&] { key.field.set(scratch, value, "."); });
  }
  // The command's own would come later, and win.
  for (std::size_t i = 1; i < command.size(); ++i) {
    const std::string_view word = command[i], joined = "--set=";
    if (command[i - 1] != "--set" && !word.starts_with(joined)) continue;
    const std::string_view assignment = word.substr(word.starts_with(joined) ? joined.size() : 0);
    if (lower_case(trimmed(assignment.substr(0, assignment.find('=')))) == key.name) {
      refuse("the command sets {} too; leave that out", key.name);
    }
  }
}

bool Grid::has_place_for(const Variable& variable) const {
  return std::ranges::any_of(
      command, [&](const std::string& word) { return word.find(place_of(variable)) != std::string::npos; });
}

std::vector<Point> Grid::points() const {
  std::vector<Point> found(1);
  for (const Variable& variable : variables) {
    for (const Point& start : std::exchange(found, {})) {
      for (std::size_t place = 0; place < variable.values.size(); ++place)
        found.emplace_back(start).push_back(place);
    }
  }
  return found;
}

std::string Grid::describe(const Point& point) const {
  Arguments settings;
  settings.reserve(point.size());
  for (std::size_t i = 0; i < point.size(); ++i)
    settings.push_back(variables[i].key + "=" + variables[i].values[point[i]]);
  return fmt::format("{}", fmt::join(settings, " "));
}

Arguments Grid::command_at(const Point& point, const std::string& out) const {
  Arguments words{command[0], "--out", out};
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (has_place_for(variables[i])) continue;
    const std::string &key = variables[i].key, &value = variables[i].values[point[i]];
    if (is_platform_key(key)) {
      words.insert(words.end(), {"--set", fmt::format("{}={}", key, value)});
    } else {
      words.insert(words.end(), {(key.size() == 1 ? "-" : "--") + key, value});
    }
  }
  for (std::size_t i = 1; i < command.size(); ++i) words.push_back(filled(command[i], variables, point));
  return words;
}

}  // namespace weir::sweep
