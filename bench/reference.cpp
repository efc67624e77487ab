#include "bench/reference.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace weir::bench {
namespace {

using hw::ElementType;
using hw::Operator;

std::uint64_t scrambled(std::uint64_t bits) {
  for (int pass = 0; pass < 2; ++pass) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
  return bits ^ bits >> 31;
}

// Random operands would saturate and, or and product, and hide a lost member. So about one member of each
// element gives a telling value, and the others a neutral one.
template <class Number>
Number operand(const Reference& data, std::uint64_t bits) {
  const bool telling = (bits >> 32) * data.members >> 32 == 0;
  if constexpr (std::is_floating_point_v<Number>) {
    if (data.op == Operator::product) return (bits % 2 == 0 ? 1 : -1) * (telling ? 2 : 1);
    return static_cast<int>(bits % 4096) - 2048;
  } else {
    const std::uint64_t random = scrambled(bits);
    switch (data.op) {
      case Operator::product:
        return random | 1;
      case Operator::logical_and:
        return telling ? 0 : random | 2;
      case Operator::logical_xor:
        return bits % 2 == 0 ? 0 : random | 2;
      case Operator::logical_or:
      case Operator::bit_or:
        return telling ? random : 0;
      case Operator::bit_and:
        return telling ? random : static_cast<Number>(-1);
      default:
        return random;
    }
  }
}

template <class Number>
Number combine(Operator op, Number left, Number right) {
  if (op == Operator::min) return std::min(left, right);
  if (op == Operator::max) return std::max(left, right);
  if constexpr (std::is_floating_point_v<Number>) {
    return op == Operator::sum ? left + right : left * right;
  } else {
    // Unsigned arithmetic wraps.
    const std::uint64_t a = static_cast<std::make_unsigned_t<Number>>(left);
    const std::uint64_t b = static_cast<std::make_unsigned_t<Number>>(right);
    switch (op) {
      case Operator::sum:
        return a + b;
      case Operator::product:
        return a * b;
      case Operator::logical_and:
        return a != 0 && b != 0;
      case Operator::logical_or:
        return a != 0 || b != 0;
      case Operator::logical_xor:
        return (a != 0) != (b != 0);
      case Operator::bit_and:
        return a & b;
      case Operator::bit_or:
        return a | b;
      case Operator::bit_xor:
        return a ^ b;
      default:
        throw std::invalid_argument("the benchmark has no such operator");
    }
  }
}

// Copies `data`, so that the compiler knows that no store changes it.
template <class Number>
void fold_as(Reference data, unsigned member, Range range, std::byte* vector, bool is_first) {
  const std::uint64_t stream = scrambled(data.round << 16 | member) + range.first;
  for (std::uint64_t i = 0; i < range.count; ++i, vector += sizeof(Number)) {
    auto value = operand<Number>(data, scrambled(stream + i));
    if (!is_first) {
      Number left{};
      std::memcpy(&left, vector, sizeof left);
      value = combine(data.op, left, value);
    }
    std::memcpy(vector, &value, sizeof value);
  }
}

auto fold(ElementType type) -> decltype(&fold_as<float>) {
  switch (type) {
    case ElementType::int8:
      return fold_as<std::int8_t>;
    case ElementType::uint8:
      return fold_as<std::uint8_t>;
    case ElementType::int16:
      return fold_as<std::int16_t>;
    case ElementType::uint16:
      return fold_as<std::uint16_t>;
    case ElementType::int32:
      return fold_as<std::int32_t>;
    case ElementType::uint32:
      return fold_as<std::uint32_t>;
    case ElementType::int64:
      return fold_as<std::int64_t>;
    case ElementType::uint64:
      return fold_as<std::uint64_t>;
    case ElementType::float32:
      return fold_as<float>;
    case ElementType::float64:
      return fold_as<double>;
    default:
      throw std::invalid_argument("the benchmark has no such type");
  }
}

}  // namespace

void Reference::write(unsigned member, Range range, std::byte* vector) const {
  fold(type)(*this, member, range, vector, true);
}

void Reference::reduce_into(unsigned member, Range range, std::byte* vector) const {
  fold(type)(*this, member, range, vector, false);
}

std::vector<std::byte> Reference::given(unsigned member, Range range) const {
  std::vector<std::byte> vector(range.count * hw::size_of(type));
  write(member, range, vector.data());
  return vector;
}

std::vector<std::byte> Reference::reduced(Range range) const {
  std::vector<std::byte> vector = given(0, range);
  for (unsigned member = 1; member < members; ++member) reduce_into(member, range, vector.data());
  return vector;
}

}  // namespace weir::bench
