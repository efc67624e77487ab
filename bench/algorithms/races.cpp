#include "bench/algorithms/races.hpp"

#include <algorithm>
#include <sstream>

#include "rtl-sim/design/scratch.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::race {

namespace fs = std::filesystem;

const Time& Point::of(const std::string& choice) const {
  const auto found = std::ranges::find(times, choice, &Time::choice);
  if (found == times.end()) refuse("{} has no time for {}", name(), choice);
  return *found;
}

std::string Point::name() const {
  return fmt::format("{} of {} with {}", collective, readable_size(static_cast<double>(bytes)), machine);
}

speed::Usage run_race(const std::string& machine, const speed::Words& arguments) {
  const fs::path build = fs::canonical("/proc/self/exe").parent_path().parent_path();
  speed::Words words{build / "bin/weir", "run", "--compute", "none"};
  std::istringstream options(machine);
  for (std::string option; options >> option;) words.push_back(option);
  words.push_back(build / "libexec/weir-race");
  words.insert(words.end(), arguments.begin(), arguments.end());

  return speed::run_in(design::Scratch().path(), {words}, std::chrono::hours(3));
}

std::vector<Point> race(const std::string& machine, const Grid& grid) {
  std::vector<Point> points;
  std::istringstream lines(run_race(machine, {grid.collectives, grid.sizes, grid.field}).output);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    std::string mark;
    Point point{machine};
    Time time;
    if (!(fields >> mark >> point.collective >> point.bytes >> time.seconds >> time.predicted) ||
        mark != "race")
      continue;
    std::getline(std::getline(fields >> std::ws, time.choice, '\t'), time.label);
    if (points.empty() || points.back().collective != point.collective ||
        points.back().bytes != point.bytes) {
      points.push_back(point);
    }
    points.back().times.push_back(time);
  }
  return points;
}

}  // namespace weir::race
