// Runs weir-race on a machine, and reads its times.
#pragma once

#include <string>
#include <vector>

#include "bench/peers/process.hpp"

namespace weir::race {

struct Time {
  std::string choice, label;
  double seconds = 0, predicted = 0;
};

// One collective of one size on one machine.
struct Point {
  std::string machine, collective;
  std::uint64_t bytes = 0;
  std::vector<Time> times;

  [[nodiscard]] const Time& of(const std::string& choice) const;
  [[nodiscard]] std::string name() const;
};

struct Grid {
  std::vector<std::string> machines;  // options of `weir run`
  std::string collectives, sizes;
  std::string field;  // as race/race.hpp describes it
};

using Grids = std::vector<Grid>;

speed::Usage run_race(const std::string& machine, const speed::Words& arguments);

std::vector<Point> race(const std::string& machine, const Grid& grid);

}  // namespace weir::race
