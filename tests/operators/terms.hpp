// Doubles that are hard to add.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

namespace weir::test {

inline std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

// Positive; the last two are not finite.
inline constexpr auto edge_bits = std::to_array<std::uint64_t>({0,
                                                                1,
                                                                2,
                                                                3,
                                                                0x0008000000000000,
                                                                0x000fffffffffffff,
                                                                0x0010000000000000,
                                                                0x0010000000000001,
                                                                0x001fffffffffffff,
                                                                0x0020000000000001,
                                                                0x0350000000000001,
                                                                0x3c90000000000000,
                                                                0x3ca0000000000000,
                                                                0x3ca0000000000001,
                                                                0x3fefffffffffffff,
                                                                0x3ff0000000000000,
                                                                0x3ff0000000000001,
                                                                0x7c8fffffffffffff,
                                                                0x7c90000000000000,
                                                                0x7fe0000000000000,
                                                                0x7fefffffffffffff,
                                                                0x7ff0000000000000,
                                                                0x7ff0000000000123});

class Terms {
 public:
  explicit Terms(std::uint64_t seed) : random_(seed) {}

  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

  // Often with long runs of ones or zeros, which make ties and carries.
  std::uint64_t pattern() {
    const std::uint64_t run = ~0ULL >> below(64) << below(64);
    switch (below(4)) {
      case 0:
        return run;
      case 1:
        return ~run ^ below(2);
      default:
        return random_();
    }
  }

  // Finite, and with an exponent field within `spread` of `centre`.
  double near(int centre, int spread) {
    const auto exponent = static_cast<std::uint64_t>(
        std::clamp(centre + static_cast<int>(below(2 * spread + 1)) - spread, 0, 2046));
    return std::bit_cast<double>(below(2) << 63 | exponent << 52 | (pattern() & ((1ULL << 52) - 1)));
  }

  // An exponent field, often at an end of the range.
  int centre() {
    const int offset = static_cast<int>(below(120));
    return std::array{offset, 2046 - offset, static_cast<int>(below(2047))}.at(below(3));
  }

  double edge() { return std::bit_cast<double>(below(2) << 63 | edge_bits.at(below(edge_bits.size()))); }

 private:
  std::mt19937_64 random_;
};

}  // namespace weir::test
