#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/sharp/comparison.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::sharp {
namespace {

constexpr double tolerance = 0.03;

std::string gains_over(const Curve& curve, std::size_t mode) {
  double least = HUGE_VAL, most = 0, logarithms = 0;
  for (const Point& point : curve.points) {
    least = std::min(least, point.gain_over(mode));
    most = std::max(most, point.gain_over(mode));
    logarithms += std::log(point.gain_over(mode));
  }
  const double mean = std::exp(logarithms / static_cast<double>(curve.points.size()));
  return fmt::format("  {:6.2f}{:6.2f}{:6.2f}", least, mean, most);
}

}  // namespace

double Point::gain_over(std::size_t mode) const {
  return times[mode].seconds / std::min(times[offload].seconds, times[host].seconds);
}

bool Point::is_loss() const {
  return (1 + tolerance) * std::min({gain_over(sharp1), gain_over(sharp2), gain_over(sharp3)}) < 1;
}

std::string table_heading() {
  return fmt::format(
      "# A sharp mode is SHArP's published limits on Weir's links, and no measurement of SHArP.\n"
      "# Its simulated time over the better of switch and host: least, geometric mean and most, over the "
      "sizes.\n"
      "{:12}{:10}{:15}{:>20}{:>20}{:>20}\n",
      "# Part", "Platform", "Collective", "sharp1", "sharp2", "sharp3");
}

std::string table_lines(const Curve& curve) {
  std::string text = fmt::format("{:12}{:10}{:15}", curve.part.name, curve.platform, curve.collective);
  for (const Mode mode : {sharp1, sharp2, sharp3}) text += gains_over(curve, mode);
  for (const Point& point : curve.points) {
    if (!point.is_loss()) continue;
    text += fmt::format("\n  Weir loses at {}, in us:", readable_size(static_cast<double>(point.bytes)));
    for (std::size_t mode = 0; mode < modes.size(); ++mode)
      text += fmt::format(" {} {:.3f}", modes[mode], point.times[mode].seconds * 1e6);
  }
  return text + "\n";
}

std::string csv_heading() {
  return "format,part,hosts,platform,collective,bytes,mode,simulated_seconds,over_best_of_weir,path,reason,"
         "reused\n";
}

std::string csv_lines(const Curve& curve) {
  std::string text;
  for (const Point& point : curve.points) {
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
      const Time& time = point.times[mode];
      text += fmt::format("1,{},{},{},{},{},{},{:.9g},{:.4f},{},{},{:d}\n", curve.part.name, curve.part.hosts,
                          curve.platform, curve.collective, point.bytes, modes[mode], time.seconds,
                          point.gain_over(mode), time.path, time.reason, time.is_reused);
    }
  }
  return text;
}

}  // namespace weir::sharp
