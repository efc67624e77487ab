// Random numbers that are the same on every machine: they use no distribution of the standard library and no
// function of the maths library, whose results are not fixed to the last bit.
#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

namespace weir {

// Steele, Lea and Flood's SplitMix64. Its state is so small that every rank can have a stream of its own.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  std::uint32_t below(std::uint32_t bound) { return (bits() >> 32) * bound >> 32; }

  // Above 0, and at most 1.
  double fraction() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11) + 1) * 0x1p-53; }

  Random split() { return Random(bits()); }

 private:
  std::uint64_t state_;
};

// To about 12 digits, from ln(m) = 2 artanh((m - 1) / (m + 1)) with m near 1.
constexpr double natural_log(double value) {
  const auto bits = std::bit_cast<std::int64_t>(value);
  const std::int64_t exponent = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto mantissa = std::bit_cast<double>(bits - (exponent << 52));
  const double z = (mantissa - 1) / (mantissa + 1), z2 = z * z, z4 = z2 * z2;
  const double series = (1 + z2 * (1. / 3)) + z4 * (1. / 5 + z2 * (1. / 7)) +
                        z4 * z4 * (1. / 9 + z2 * (1. / 11) + z4 * (1. / 13));
  return static_cast<double>(exponent) * std::numbers::ln2 + 2 * z * series;
}

// The distances between the successes of one Bernoulli trial a cycle, each from a single draw.
class Gaps {
 public:
  explicit Gaps(double probability) : scale_(probability < 1 ? 1 / natural_log(1 - probability) : 0) {}

  std::int64_t draw(Random& random) const {
    return 1 + static_cast<std::int64_t>(natural_log(random.fraction()) * scale_);
  }

 private:
  double scale_;
};

}  // namespace weir
