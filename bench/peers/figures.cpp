#include "bench/peers/figures.hpp"

#include <algorithm>
#include <cmath>

#include "bench/peers/workbench.hpp"

namespace weir::speed {

double seconds_a_unit(const Trial& trial, std::uint64_t base, std::uint64_t extra) {
  constexpr int attempts = 5;
  const Work shorter = trial(base);
  // Start-up varies by some percent of itself.
  const double enough = std::max(0.25, shorter.cpu_seconds / 2);
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Work longer = trial(base + extra);
    const double difference = longer.cpu_seconds - shorter.cpu_seconds;
    if (difference >= enough && longer.units > shorter.units)
      return difference / (longer.units - shorter.units);
    extra = std::ceil(extra * 1.5 * enough / std::clamp(difference, enough / 4, enough));
  }
  throw std::runtime_error(fmt::format("{} ever longer runs took no more time than a short one", attempts));
}

double geometric_mean(const std::vector<double>& ratios) {
  double logarithms = 0;
  for (const double ratio : ratios) logarithms += std::log(ratio);
  return std::exp(logarithms / ratios.size());
}

void print_mean(const std::string& what, const std::vector<double>& ratios, std::size_t cases,
                double target) {
  if (ratios.empty()) return;
  const double mean = geometric_mean(ratios);
  fmt::print("{}: {:.2f}x, target {}x: {}\n", what, mean, target,
             ratios.size() == cases ? verdict(mean >= target)
                                    : fmt::format("only {} of its {} cases were run", ratios.size(), cases));
}

const char* verdict(bool is_met) { return is_met ? "met" : "MISSED"; }

}  // namespace weir::speed
