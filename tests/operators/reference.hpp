// Sums of doubles in Boost's unbounded integers. It shares nothing with the operators.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <span>

namespace weir::test {

// In units of the least subnormal.
using Exact =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

inline Exact exactly(double finite) {
  int exponent = 0;
  const Exact digits = static_cast<std::int64_t>(std::ldexp(std::abs(std::frexp(finite, &exponent)), 53));
  const Exact magnitude = digits << (exponent + 1074) >> 53;
  return finite < 0 ? -magnitude : magnitude;
}

inline double nearest(const Exact& value) {
  if (value == 0) return 0;
  const Exact magnitude = abs(value);
  const int lost = std::max(0, static_cast<int>(msb(magnitude)) - 52);
  Exact kept = magnitude >> lost;
  const Exact twice_the_rest = 2 * (magnitude - (kept << lost)), unit = Exact(1) << lost;
  if (twice_the_rest > unit || (twice_the_rest == unit && bit_test(kept, 0))) ++kept;
  return value.sign() * std::ldexp(static_cast<double>(kept.convert_to<std::int64_t>()), lost - 1074);
}

// What is not finite, and the sign of zero, are as the processor has them.
inline double rounded_sum(std::span<const double> terms) {
  Exact sum = 0;
  double special = 0, zeros = terms.empty() ? 0.0 : -0.0;
  for (const double term : terms) {
    if (std::isfinite(term)) {
      sum += exactly(term);
      zeros += term == 0 ? term : 0.0;
    } else {
      special += term;
    }
  }
  if (std::isnan(special)) return std::numeric_limits<double>::quiet_NaN();
  return special != 0 ? special : sum == 0 ? zeros : nearest(sum);
}

}  // namespace weir::test
