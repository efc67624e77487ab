// What a sweep varies, and the command of each of its points.
#pragma once

#include <string>
#include <vector>

namespace weir::sweep {

using Arguments = std::vector<std::string>;

inline constexpr std::size_t max_points = 100'000;

struct Variable {
  std::string key;
  std::vector<std::string> values;
};

// "KEY=a,b,c". A value may be a range of whole numbers, as in 1..10, and "\," is a comma within a value.
Variable parse_variable(const std::string& text);

// For each variable, the place of its value.
using Point = std::vector<std::size_t>;

// "0-2-1". It stays the same when a variable gains values.
std::string name_of(const Point& point);

struct Grid {
  std::vector<Variable> variables;
  Arguments command;  // from the name of one of Weir's commands on

  // Refuses a grid that is too large, or whose command could not run or would undo a variable.
  void check() const;

  // The last variable changes fastest.
  [[nodiscard]] std::vector<Point> points() const;

  // "n=16 collectives=host".
  [[nodiscard]] std::string describe(const Point& point) const;

  // A variable replaces {KEY} if the command has that. Else it becomes --set KEY=VALUE if it is a platform
  // key, and an option if not.
  [[nodiscard]] Arguments command_at(const Point& point, const std::string& out) const;

 private:
  [[nodiscard]] bool has_place_for(const Variable& variable) const;
  void check(const Variable& variable) const;
};

}  // namespace weir::sweep
