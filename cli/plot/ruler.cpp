#include "cli/plot/ruler.hpp"

#include <algorithm>
#include <cmath>

namespace weir::plot {
namespace {

constexpr double slack = 1e-9;     // for a tick that lies at an end but for rounding
constexpr double largest = 1e100;  // so that no range overflows

}  // namespace

Ruler::Ruler(Axis axis, Role role, const std::vector<double>& data) : axis_(std::move(axis)) {
  const auto fixed = [&](std::optional<double> end) { return end && can_show(*end) ? end : std::nullopt; };
  const std::optional<double> least = fixed(axis_.least), most = fixed(axis_.most);
  double low = largest, high = -largest;
  for (const double value : data) {
    if (!can_show(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) low = high = 1;
  const bool is_from_zero = is_linear() && role == Role::values;
  least_ = least.value_or(is_from_zero ? std::min(low, 0.0) : low);
  most_ = std::max(least_, most.value_or(is_from_zero ? std::max(high, 0.0) : high));

  if (most_ - least_ <= std::abs(most_) * 1e-6) {
    const double half = most_ == 0 ? 1 : std::abs(most_) / 2;
    if (!least && !is_from_zero) least_ -= half;
    most_ += half;
  } else if (!is_linear()) {
    const double margin = std::pow(most_ / least_, role == Role::values ? 0.05 : 0.02);
    least_ = least.value_or(least_ / margin);
    most_ = most.value_or(most_ * margin);
  } else if (role == Role::values) {
    const double step = linear_step(6);
    least_ = least.value_or(std::floor(least_ / step + slack) * step);
    most_ = most.value_or(std::ceil(most_ / step - slack) * step);
  }
}

bool Ruler::can_show(double value) const {
  return std::abs(value) <= largest && (is_linear() || value >= 1 / largest);
}

bool Ruler::contains(double value) const {
  return can_show(value) && std::abs(place(value) - 0.5) <= 0.5 + slack;
}

double Ruler::place(double value) const {
  return is_linear() ? (value - least_) / (most_ - least_)
                     : std::log(value / least_) / std::log(most_ / least_);
}

// Round in the unit that is shown.
double Ruler::linear_step(double wanted) const {
  const double shown = axis_.unit == Unit::link_rate ? 8 : 1;
  const double exact = std::max((most_ - least_) * shown / wanted, 1 / largest);
  if (axis_.unit == Unit::bytes) return std::exp2(std::max(0.0, std::ceil(std::log2(exact))));
  const double decade = std::pow(10, std::floor(std::log10(exact)));
  for (const double digit : {1, 2, 5}) {
    if (digit * decade >= exact * (1 - slack)) return digit * decade / shown;
  }
  return 10 * decade / shown;
}

std::vector<double> Ruler::linear_ticks(double wanted) const {
  const double step = linear_step(wanted);
  std::vector<double> values;
  const auto last = std::llround(std::floor(most_ / step + slack));
  for (auto i = std::llround(std::ceil(least_ / step - slack)); i <= last; ++i) {
    values.push_back(static_cast<double>(i) * step);
  }
  return values;
}

std::vector<double> Ruler::logarithmic_ticks(double wanted) const {
  const double base = axis_.scale == Scale::log2 ? 2 : 10, shown = axis_.unit == Unit::link_rate ? 8 : 1;
  const double low = std::log(least_ * shown) / std::log(base),
               high = std::log(most_ * shown) / std::log(base);
  const int stride = static_cast<int>(std::ceil((high - low) / wanted));
  std::vector<double> digits{1};
  if (base == 10 && 2 * (high - low) <= wanted) digits = {1, 3};
  if (base == 10 && 3 * (high - low) <= wanted) digits = {1, 2, 5};

  std::vector<double> values;
  for (int power = static_cast<int>(std::floor(low)); power <= high + slack; ++power) {
    if (power % stride != 0) continue;
    for (const double digit : digits) {
      const double value = digit * std::pow(base, power) / shown;
      if (contains(value)) values.push_back(value);
    }
  }
  return values.size() >= 3 || most_ > 10 * least_ ? values : linear_ticks(wanted);
}

std::vector<Tick> Ruler::ticks(double wanted) const {
  std::vector<double> values = axis_.ticks;
  wanted = std::max(wanted, 2.0);
  if (values.empty()) values = is_linear() ? linear_ticks(wanted) : logarithmic_ticks(wanted);
  std::erase_if(values, [&](double value) { return !contains(value); });
  std::ranges::sort(values);

  constexpr int digits = 8;  // ticks are round, so most of them are zeros and are dropped
  std::vector<Tick> found;
  found.reserve(values.size());
  for (const double value : values) {
    const double magnitude = is_linear() ? std::max(-values.front(), values.back()) : value;
    found.push_back({value, with_unit_of(magnitude, value, axis_.unit, axis_.ticks.empty() ? digits : 4)});
  }
  return found;
}

}  // namespace weir::plot
