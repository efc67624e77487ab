// The exact sum of doubles, rounded once: the same bits in whatever order the terms are added.
//
// Every finite double is an integer multiple of 2^-1074, and less than 2^2098 of them. A partial sum is that
// integer in two's complement, as 9 digits of 240 bits, which leaves room for 2^61 terms. Each digit has a
// lane of its own, in which 15 more bits collect the carries of up to 32,768 partial sums. So no carry
// crosses from lane to lane, or from flit to flit, until finish() passes them on.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

struct Twin {
  // The least significant limb first. The last holds the carries and, on top, a flag.
  using Lane = std::array<std::uint16_t, 16>;

  static Lane combine(const Lane& left, const Lane& right) {
    Lane sum;
    unsigned carry = 0;
    for (unsigned limb = 0; limb < sum.size(); ++limb) {
      carry = (carry >> 16) + left[limb] + right[limb];
      sum[limb] = static_cast<std::uint16_t>(carry);
    }
    sum.back() = (sum.back() & ~flag) | ((left.back() | right.back()) & flag);
    return sum;
  }

  using Value = double;
  using Partial = std::array<Lane, 9>;

  static void add(Partial& sum, Value term) {
    const auto bits = std::bit_cast<std::uint64_t>(term);
    sum[kind_of(term)].back() |= flag;
    if (!std::isfinite(term)) return;
    const unsigned exponent = bits >> 52 & 0x7ff, place = std::max(exponent, 1U) - 1;
    const Wide significand = (bits & (hidden_bit - 1)) | (exponent != 0 ? hidden_bit : 0);
    add_at(sum, place / 16, (std::signbit(term) ? -significand : significand) * (1 << place % 16));
  }

  static Value finish(Partial sum) {
    const auto has = [&](Kind kind) { return (sum[kind].back() & flag) != 0; };
    if (has(any_nan) || (has(plus_infinity) && has(minus_infinity))) return Limits::quiet_NaN();
    if (has(plus_infinity)) return Limits::infinity();
    if (has(minus_infinity)) return -Limits::infinity();
    if (!has(other)) return has(minus_zero) ? -0.0 : 0.0;

    for (unsigned lane = 0; lane < sum.size(); ++lane) {
      add_at(sum, (lane + 1) * digit_limbs, sum[lane].back() & ~flag);
    }
    if (limb_at(sum, limbs - 1) < 0x8000) return round(sum);
    for (unsigned limb = 0; limb < limbs; ++limb) limb_at(sum, limb) ^= 0xffff;
    add_at(sum, 0, 1);
    return -round(sum);
  }

 private:
  using Limits = std::numeric_limits<double>;
  __extension__ using Wide = __int128;

  // The lane whose flag says that there was such a term.
  enum Kind { any_nan, plus_infinity, minus_infinity, minus_zero, other };

  static constexpr unsigned flag = 0x8000, digit_limbs = 15, limbs = digit_limbs * std::tuple_size_v<Partial>;
  static constexpr std::uint64_t hidden_bit = 1ULL << 52;

  static Kind kind_of(double term) {
    if (std::isnan(term)) return any_nan;
    if (std::isinf(term)) return term > 0 ? plus_infinity : minus_infinity;
    return term == 0 && std::signbit(term) ? minus_zero : other;
  }

  static std::uint16_t& limb_at(Partial& sum, unsigned limb) {
    return sum[limb / digit_limbs][limb % digit_limbs];
  }

  static void add_at(Partial& sum, unsigned limb, Wide carry) {
    for (; carry != 0 && limb < limbs; ++limb, carry >>= 16) {
      carry += limb_at(sum, limb);
      limb_at(sum, limb) = static_cast<std::uint16_t>(carry);
    }
  }

  // The top five limbs have more bits than a double, unless they are all that there is. Their conversion
  // rounds, and the scaling is exact or overflows: a subnormal has too few bits to be rounded.
  static double round(Partial& magnitude) {
    unsigned lowest = limbs - 5;
    while (lowest > 0 && limb_at(magnitude, lowest + 4) == 0) --lowest;
    Wide top = 0;
    for (unsigned limb = lowest + 5; limb-- > lowest;) top = top << 16 | limb_at(magnitude, limb);
    for (unsigned limb = 0; limb < lowest; ++limb) top |= limb_at(magnitude, limb) != 0 ? 1 : 0;
    return std::ldexp(static_cast<double>(top), static_cast<int>(16 * lowest) - 1074);
  }
};
