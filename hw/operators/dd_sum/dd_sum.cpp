// Sums in double-double: a number is two doubles, of which the second holds what the first had to round away.
// A sum is off by at most 2^-104 of its operands' magnitudes, and may depend on the order of the terms.
#include <cmath>
#include <limits>
#include <utility>

struct Twin {
  struct Lane {
    double high = 0, low = 0;
  };

  static Lane combine(const Lane& left, const Lane& right) {
    const Lane highs = two_sum(left.high, right.high);
    return two_sum(highs.high, highs.low + (left.low + right.low));
  }

  // For programs that have doubles and want doubles.
  using Value = double;
  using Partial = Lane;
  static void add(Partial& sum, Value term) { sum = combine(sum, {term, 0}); }
  static Value finish(const Partial& sum) { return sum.high; }

 private:
  // The rounded sum, and exactly what the rounding lost: +0 if that is nothing, or if the sum is not finite.
  static Lane two_sum(double major, double minor) {
    if (std::abs(major) < std::abs(minor)) std::swap(major, minor);
    const double sum = major + minor;
    if (std::isnan(sum)) return {std::numeric_limits<double>::quiet_NaN(), 0};
    const double error = minor - (sum - major);
    return {sum, std::isinf(sum) || error == 0 ? 0 : error};
  }
};
