#include "cli/plot/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace weir::plot {
namespace {

// Each name is `step` times the one before it.
struct Ladder {
  double first, step;
  std::vector<const char*> names;
};

Ladder ladder_of(Unit unit) {
  switch (unit) {
    case Unit::bytes:
      return {1, 1024, {" B", " KiB", " MiB", " GiB", " TiB"}};
    case Unit::seconds:
      return {1e-12, 1000, {" ps", " ns", " µs", " ms", " s"}};
    case Unit::bytes_per_second:
      return {1, 1000, {" B/s", " kB/s", " MB/s", " GB/s", " TB/s"}};
    case Unit::link_rate:
      return {1.0 / 8, 1000, {" b/s", " kb/s", " Mb/s", " Gb/s", " Tb/s"}};
    case Unit::share:
      return {0.01, 1, {"%"}};
    case Unit::factor:
      return {1, 1, {"×"}};
    default:
      return {1, 1, {""}};
  }
}

std::string rounded(double value, int digits) {
  const double size = std::abs(value);
  const bool is_whole = size >= std::pow(10, digits - 1) && size < 1e9;
  return is_whole ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
}

}  // namespace

std::string with_unit(double value, Unit unit, int digits) {
  return with_unit_of(value, value, unit, digits);
}

std::string with_unit_of(double magnitude, double value, Unit unit, int digits) {
  const Ladder ladder = ladder_of(unit);
  if (value == 0) return ladder.names.size() == 1 ? std::string("0") + ladder.names[0] : "0";
  constexpr double rounding = 1.0005;  // 999.9 ns is 1 µs, not 1000 ns
  double scale = ladder.first;
  std::size_t rung = 0;
  for (; rung + 1 < ladder.names.size() && std::abs(magnitude) * rounding >= scale * ladder.step; ++rung) {
    scale *= ladder.step;
  }
  return rounded(value / scale, digits) + ladder.names[rung];
}

}  // namespace weir::plot
