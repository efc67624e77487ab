#include "cli/compare/statistics.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace weir::cli {
namespace {

constexpr double confidence = 0.95;

// With t = sqrt(n) tan(a), Student's density in a is a multiple of cos(a) to the power n - 1.
double student_quantile(std::size_t degrees) {
  constexpr int steps = 20'000;
  constexpr double step = std::numbers::pi / 2 / steps;
  const auto density = [&](int index) { return std::pow(std::cos((index + 0.5) * step), degrees - 1); };
  double left = 0;
  for (int index = 0; index < steps; ++index) left += confidence * density(index);
  int index = 0;
  for (; left > density(index); ++index) left -= density(index);
  return std::sqrt(degrees) * std::tan((index + left / density(index)) * step);
}

}  // namespace

Estimate estimate_mean(const std::vector<double>& samples) {
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  if (samples.size() < 2) return {mean};
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double reach = student_quantile(samples.size() - 1) * std::sqrt(squares / (count - 1) / count);
  return {mean, {{mean - reach, mean + reach}}};
}

std::optional<Estimate> estimate_ratio(const std::vector<double>& above, const std::vector<double>& below) {
  std::vector<double> logarithms;
  for (std::size_t i = 0; i < std::min(above.size(), below.size()); ++i) {
    if (above[i] <= 0 || below[i] <= 0) return std::nullopt;
    logarithms.push_back(std::log(above[i] / below[i]));
  }
  if (logarithms.empty()) return std::nullopt;
  const Estimate mean = estimate_mean(logarithms);
  if (!mean.interval) return {{above[0] / below[0]}};
  return {{std::exp(mean.value), {{std::exp(mean.interval->low), std::exp(mean.interval->high)}}}};
}

}  // namespace weir::cli
