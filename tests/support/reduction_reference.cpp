#include "tests/support/reduction_reference.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <string>

namespace weir::test {
namespace {

using hw::ElementType;
using hw::Operator;

// A 16-bit float, computed as a double. Rounding twice is harmless: a double has over twice the precision.
template <int FractionBits>
class ShortFloat {
 public:
  ShortFloat() = default;

  explicit ShortFloat(double value) : bits_(std::isnan(value) ? infinity + unit / 2 : encode(value)) {}

  explicit operator double() const {
    const int magnitude = bits_ & ~sign;
    if (magnitude > infinity) return std::numeric_limits<double>::quiet_NaN();
    const int binade = std::max(magnitude / unit - 1, 0);
    const double value =
        magnitude == infinity ? HUGE_VAL : std::ldexp(magnitude - binade * unit, binade + least_step);
    return (bits_ & sign) != 0 ? -value : value;
  }

 private:
  static constexpr int sign = 0x8000;
  static constexpr int unit = 1 << FractionBits;
  static constexpr int infinity = sign - unit;
  static constexpr int least_step = 2 - (1 << (14 - FractionBits)) - FractionBits;  // log2 of the least value

  static int encode(double value) {
    const int sign_bit = std::signbit(value) ? sign : 0;
    if (value == 0) return sign_bit;
    if (std::isinf(value)) return sign_bit | infinity;
    const int step = std::max(std::ilogb(value) - FractionBits, least_step);
    const int steps = static_cast<int>(std::nearbyint(std::ldexp(std::abs(value), -step)));
    return sign_bit | std::min((step - least_step) * unit + steps, infinity);
  }

  std::uint16_t bits_;
};

template <typename Number>
bool is_nan(Number value) {
  return std::isnan(static_cast<double>(value));
}

template <typename Number>
Number canonical(Number value) {
  return is_nan(value) ? std::numeric_limits<Number>::quiet_NaN() : value;
}

// Whether a minimum or a maximum strictly prefers `a` to `b`.
template <typename Number>
bool beats(Operator op, Number a, Number b) {
  if (is_nan(a) || is_nan(b)) return !is_nan(b);
  if (op == Operator::max || op == Operator::maxloc) std::swap(a, b);
  return a == b ? std::signbit(a) && !std::signbit(b) : a < b;
}

template <std::integral Number>
Number combine(Operator op, Number a, Number b) {
  const auto wide = [](Number value) { return static_cast<std::uint64_t>(value); };  // so that it wraps
  if (op == Operator::sum) return wide(a) + wide(b);
  if (op == Operator::product) return wide(a) * wide(b);
  if (op == Operator::min) return std::min(a, b);
  if (op == Operator::max) return std::max(a, b);
  if (op == Operator::logical_and) return a != 0 && b != 0;
  if (op == Operator::logical_or) return a != 0 || b != 0;
  if (op == Operator::logical_xor) return (a != 0) != (b != 0);
  if (op == Operator::bit_and) return a & b;
  return op == Operator::bit_or ? a | b : a ^ b;
}

template <std::floating_point Number>
Number combine(Operator op, Number a, Number b) {
  if (op == Operator::sum) return canonical(a + b);
  if (op == Operator::product) return canonical(a * b);
  return canonical(beats(op, a, b) ? a : b);
}

template <int FractionBits>
ShortFloat<FractionBits> combine(Operator op, ShortFloat<FractionBits> a, ShortFloat<FractionBits> b) {
  return ShortFloat<FractionBits>(combine(op, static_cast<double>(a), static_cast<double>(b)));
}

template <typename Number>
struct Located {
  Number value;
  std::int32_t index;
};

template <typename Number>
Located<Number> combine(Operator op, Located<Number> a, Located<Number> b) {
  if (beats(op, a.value, b.value)) return {canonical(a.value), a.index};
  if (beats(op, b.value, a.value)) return {canonical(b.value), b.index};
  return {canonical(a.value), std::min(a.index, b.index)};
}

struct Vectors {
  std::span<const std::byte> left;
  std::span<const std::byte> right;
  std::span<std::byte> result;
};

// An element's bytes from `used` on are padding.
template <typename Element>
void reduce_elements(Operator op, const Vectors& vectors, std::size_t used = sizeof(Element)) {
  if (vectors.result.size() % sizeof(Element) != 0) throw std::invalid_argument("reduce: a partial element");
  for (std::size_t at = 0; at < vectors.result.size(); at += sizeof(Element)) {
    Element a;
    Element b;
    std::memcpy(&a, &vectors.left[at], sizeof a);
    std::memcpy(&b, &vectors.right[at], sizeof b);
    const Element combined = combine(op, a, b);
    std::memset(&vectors.result[at], 0, sizeof combined);
    std::memcpy(&vectors.result[at], &combined, used);
  }
}

template <typename Number>
void reduce_as(Operator op, const Vectors& vectors) {
  if constexpr (sizeof(Number) >= 4) {
    if (hw::is_located(op)) {
      return reduce_elements<Located<Number>>(op, vectors, sizeof(Number) + sizeof(std::int32_t));
    }
  }
  reduce_elements<Number>(op, vectors);
}

// In the order of ElementType.
constexpr std::array reducers{reduce_as<std::int8_t>,   reduce_as<std::uint8_t>,  reduce_as<std::int16_t>,
                              reduce_as<std::uint16_t>, reduce_as<std::int32_t>,  reduce_as<std::uint32_t>,
                              reduce_as<std::int64_t>,  reduce_as<std::uint64_t>, reduce_as<ShortFloat<10>>,
                              reduce_as<ShortFloat<7>>, reduce_as<float>,         reduce_as<double>};

}  // namespace

void reduce(Operator op, ElementType type, std::span<const std::byte> left, std::span<const std::byte> right,
            std::span<std::byte> result) {
  if (op == Operator::bit_or) type = ElementType::uint8;
  if (!hw::is_defined(op, type)) {
    throw std::invalid_argument("reduce: no " + std::string(name(op)) + " of " + std::string(name(type)));
  }
  if (left.size() != result.size() || right.size() != result.size()) {
    throw std::invalid_argument("reduce: unequal lengths");
  }
  reducers.at(static_cast<std::size_t>(type))(op, {left, right, result});
}

}  // namespace weir::test
