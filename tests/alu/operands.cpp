#include "tests/alu/operands.hpp"

#include <algorithm>

namespace weir::test {
namespace {

using hw::ElementType;
using Random = std::mt19937_64;

constexpr std::uint64_t bit(int position) { return std::uint64_t{1} << position; }

constexpr std::uint64_t ones(int count) { return count == 64 ? ~std::uint64_t{0} : bit(count) - 1; }

int bits_of(ElementType type) { return 8 * static_cast<int>(hw::size_of(type)); }

int between(int low, int high, Random& random) { return low + static_cast<int>(random() % (high - low + 1)); }

struct FloatFormat {
  explicit FloatFormat(ElementType type)
      : fraction_bits(
            std::array{10, 7, 23, 52}.at(static_cast<int>(type) - static_cast<int>(ElementType::float16))),
        sign(bit(bits_of(type) - 1)),
        top(static_cast<int>((sign - 1) >> fraction_bits)),
        bias(top / 2) {}

  std::uint64_t pack(bool negative, int exponent, std::uint64_t fraction) const {
    return (negative ? sign : 0) | bit(fraction_bits) * std::clamp(exponent, 0, top) |
           (fraction & ones(fraction_bits));
  }

  int fraction_bits;
  std::uint64_t sign;
  int top;  // the exponent of infinity
  int bias;
};

// Runs of ones make long carries; few ones make exact ties, and sticky bits that hang on one input bit.
std::uint64_t draw_bits(int count, Random& random) {
  const std::uint64_t noise = random() & ones(count);
  const int first = between(0, count - 1, random);
  const int second = between(0, count, random);
  const std::array patterns{noise,
                            noise,
                            noise >> first,
                            noise & ~ones(second),
                            ones(first) ^ ones(second),
                            ones(count) ^ bit(first),
                            (bit(first) | (ones(second) + 1)) & ones(count),
                            (noise & 1) * ones(count)};
  return patterns.at(random() % patterns.size());
}

Operands draw_floats(const FloatFormat& format, Random& random) {
  const int near = between(-2, 2, random);
  const int reach = between(-format.fraction_bits - 4, format.fraction_bits + 4, random);
  const int any = between(0, format.top, random);
  const int left =
      std::clamp(std::array{any, any, any, near, format.top + near, reach}.at(random() % 6), 0, format.top);
  const std::array rights{between(0, format.top, random),
                          left,
                          left + near,
                          left + reach,
                          left + reach,
                          format.bias - left + reach,               // the product underflows
                          format.top + format.bias - left + near};  // or overflows
  const int right = rights.at(random() % rights.size());
  const std::uint64_t fraction = draw_bits(format.fraction_bits, random);
  const std::uint64_t other = draw_bits(format.fraction_bits, random);
  const std::uint64_t coins = random();
  return {format.pack((coins & 1) != 0, left, fraction),
          format.pack((coins & 2) != 0, right, (coins & 4) != 0 ? other : fraction ^ other)};
}

Operands draw_integers(int bits, Random& random) {
  const std::uint64_t left = draw_bits(bits, random);
  const std::uint64_t other = draw_bits(bits, random);
  return {left, std::array{other, left ^ other, other - left}.at(random() % 3) & ones(bits)};
}

std::vector<std::uint64_t> float_edges(const FloatFormat& format) {
  const int width = format.fraction_bits;
  const std::uint64_t half = bit(width - 1);
  std::vector<std::uint64_t> values;
  for (const int exponent :
       {0, 1, 2, width + 1, format.bias - width - 2, format.bias - width - 1, format.bias - 1, format.bias,
        format.bias + 1, format.top - width - 2, format.top - 2, format.top - 1, format.top}) {
    for (const std::uint64_t fraction :
         {ones(0), ones(1), half - 1, half, half + 1, ones(width) - 1, ones(width)}) {
      for (const bool negative : {false, true}) values.push_back(format.pack(negative, exponent, fraction));
    }
  }
  return values;
}

}  // namespace

std::vector<std::uint64_t> edge_values(ElementType type) {
  if (hw::is_float(type)) return float_edges(FloatFormat(type));
  const int bits = bits_of(type);
  std::vector<std::uint64_t> values;
  for (int byte = 0; byte < bits; byte += 8) {
    for (const std::uint64_t value : {ones(byte), bit(byte), bit(byte) + 1, ones(byte + 7), bit(byte + 7)}) {
      values.push_back(value);
      values.push_back(~value & ones(bits));
    }
  }
  return values;
}

Operands draw_operands(ElementType type, Random& random) {
  Operands operands =
      hw::is_float(type) ? draw_floats(FloatFormat(type), random) : draw_integers(bits_of(type), random);
  if (random() % 16 == 0) operands.right = operands.left;
  const Operands indices = draw_integers(32, random);
  operands.left_index = random() << 32 | indices.left;
  operands.right_index = random() << 32 | indices.right;
  return operands;
}

}  // namespace weir::test
