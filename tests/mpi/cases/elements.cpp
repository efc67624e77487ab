#include "tests/mpi/cases/elements.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace weir::test {
namespace {

template <class Value>
Value& as(const std::byte* bytes) {
  return *reinterpret_cast<Value*>(const_cast<std::byte*>(bytes));
}

// Sums and products of a few of these are exact, even in half precision.
int small(Random& random) { return std::array{-2, -1, 1, 2}[random() % 4]; }

template <class Value>
Value arithmetic(MPI_Op op, Value a, Value b) {
  if (op == MPI_MIN) return std::min(a, b);
  if (op == MPI_MAX) return std::max(a, b);
  return op == MPI_SUM ? a + b : a * b;
}

template <class Value>
void combine_integers(MPI_Op op, std::byte* into, const std::byte* other) {
  const std::uint64_t a = as<std::make_unsigned_t<Value>>(into);  // so that it wraps
  const std::uint64_t b = as<std::make_unsigned_t<Value>>(other);
  const bool truths[] = {a != 0, b != 0};
  as<Value>(into) = op == MPI_LAND                    ? truths[0] && truths[1]
                    : op == MPI_LOR                   ? truths[0] || truths[1]
                    : op == MPI_LXOR                  ? truths[0] != truths[1]
                    : op == MPI_BAND                  ? a & b
                    : op == MPI_BOR                   ? a | b
                    : op == MPI_BXOR                  ? a ^ b
                    : op == MPI_SUM || op == MPI_PROD ? arithmetic(op, a, b)
                                                      : arithmetic(op, as<Value>(into), as<Value>(other));
}

template <class Value>
Element integer(const char* name, MPI_Datatype type, std::vector<MPI_Op> ops) {
  const auto generate = [](Random& random, std::byte* value) {
    as<Value>(value) = static_cast<Value>(random() % 4 == 0 ? 0 : random());
  };
  return {name, type, sizeof(Value), std::move(ops), generate, combine_integers<Value>};
}

template <class Value>
Element c_integer(const char* name, MPI_Datatype type) {
  return integer<Value>(
      name, type,
      {MPI_SUM, MPI_MIN, MPI_MAX, MPI_PROD, MPI_LAND, MPI_LOR, MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR});
}

template <class Value>
Element other_integer(const char* name, MPI_Datatype type) {
  return integer<Value>(name, type, {MPI_SUM, MPI_MIN, MPI_MAX, MPI_PROD, MPI_BAND, MPI_BOR, MPI_BXOR});
}

template <class Value>
Element logical(const char* name, MPI_Datatype type) {
  Element element = integer<Value>(name, type, {MPI_LAND, MPI_LOR, MPI_LXOR});
  element.generate = [](Random& random, std::byte* value) { as<Value>(value) = random() % 2; };
  return element;
}

// A complex number is two lanes.
template <class Value, int Lanes = 1>
Element real(const char* name, MPI_Datatype type) {
  return {name,
          type,
          Lanes * sizeof(Value),
          Lanes == 1 ? std::vector{MPI_SUM, MPI_MIN, MPI_MAX, MPI_PROD} : std::vector{MPI_SUM},
          [](Random& random, std::byte* value) {
            for (int lane = 0; lane < Lanes; ++lane) (&as<Value>(value))[lane] = small(random);
          },
          [](MPI_Op op, std::byte* into, const std::byte* other) {
            Value* const lanes = &as<Value>(into);
            for (int lane = 0; lane < Lanes; ++lane)
              lanes[lane] = arithmetic(op, lanes[lane], (&as<Value>(other))[lane]);
          }};
}

// Whole numbers up to 2048 in half precision, which not every compiler has.
std::uint16_t to_half(int number) {
  if (number == 0) return 0;
  const int exponent = std::ilogb(number);
  return (number < 0 ? 0x8000 : 0) | (exponent + 15) << 10 | ((std::abs(number) << 10 >> exponent) & 0x3ff);
}

int from_half(std::uint16_t bits) {
  const int magnitude = bits == 0 ? 0 : (0x400 | (bits & 0x3ff)) << ((bits >> 10 & 31) - 15) >> 10;
  return bits >= 0x8000 ? -magnitude : magnitude;
}

Element half() {
  using Bits = std::uint16_t;
  return {"MPIX_C_FLOAT16",
          MPIX_C_FLOAT16,
          2,
          {MPI_SUM, MPI_MIN, MPI_MAX},
          [](Random& random, std::byte* value) { as<Bits>(value) = to_half(small(random)); },
          [](MPI_Op op, std::byte* into, const std::byte* other) {
            as<Bits>(into) = to_half(arithmetic(op, from_half(as<Bits>(into)), from_half(as<Bits>(other))));
          }};
}

template <class Value, class Index = int>
Element pair(const char* name, MPI_Datatype type) {
  struct Pair {
    Value value;
    Index index;
  };
  return {name,
          type,
          sizeof(Pair),
          {MPI_MINLOC, MPI_MAXLOC},
          [](Random& random, std::byte* value) {
            as<Pair>(value).value = small(random);
            as<Pair>(value).index = static_cast<int>(random() % 2000) - 1000;
          },
          [](MPI_Op op, std::byte* into, const std::byte* other) {
            Pair& a = as<Pair>(into);
            const Pair& b = as<Pair>(other);
            if (a.value == b.value ? a.index < b.index : (a.value < b.value) == (op == MPI_MINLOC)) return;
            a.value = b.value;
            a.index = b.index;
          }};
}

}  // namespace

#define NAMED(type) #type, type

const std::vector<Element>& switch_elements() {
  static const std::vector<Element> elements{
      c_integer<int>(NAMED(MPI_INT)),
      c_integer<unsigned>(NAMED(MPI_UNSIGNED)),
      c_integer<long>(NAMED(MPI_LONG)),
      c_integer<unsigned long>(NAMED(MPI_UNSIGNED_LONG)),
      c_integer<long long>(NAMED(MPI_LONG_LONG)),
      c_integer<unsigned long long>(NAMED(MPI_UNSIGNED_LONG_LONG)),
      c_integer<short>(NAMED(MPI_SHORT)),
      c_integer<unsigned short>(NAMED(MPI_UNSIGNED_SHORT)),
      c_integer<signed char>(NAMED(MPI_SIGNED_CHAR)),
      c_integer<unsigned char>(NAMED(MPI_UNSIGNED_CHAR)),
      c_integer<std::int8_t>(NAMED(MPI_INT8_T)),
      c_integer<std::uint8_t>(NAMED(MPI_UINT8_T)),
      c_integer<std::int16_t>(NAMED(MPI_INT16_T)),
      c_integer<std::uint16_t>(NAMED(MPI_UINT16_T)),
      c_integer<std::int32_t>(NAMED(MPI_INT32_T)),
      c_integer<std::uint32_t>(NAMED(MPI_UINT32_T)),
      c_integer<std::int64_t>(NAMED(MPI_INT64_T)),
      c_integer<std::uint64_t>(NAMED(MPI_UINT64_T)),
      other_integer<char>(NAMED(MPI_CHAR)),
      other_integer<MPI_Aint>(NAMED(MPI_AINT)),
      other_integer<MPI_Offset>(NAMED(MPI_OFFSET)),
      other_integer<MPI_Count>(NAMED(MPI_COUNT)),
      other_integer<MPI_Fint>(NAMED(MPI_INTEGER)),
      other_integer<std::int8_t>(NAMED(MPI_INTEGER1)),
      other_integer<std::int16_t>(NAMED(MPI_INTEGER2)),
      other_integer<std::int32_t>(NAMED(MPI_INTEGER4)),
      other_integer<std::int64_t>(NAMED(MPI_INTEGER8)),
      integer<std::uint8_t>(NAMED(MPI_BYTE), {MPI_BAND, MPI_BOR, MPI_BXOR}),
      logical<std::uint8_t>(NAMED(MPI_C_BOOL)),
      logical<std::uint8_t>(NAMED(MPI_CXX_BOOL)),
      logical<MPI_Fint>(NAMED(MPI_LOGICAL)),
      half(),
      real<float>(NAMED(MPI_FLOAT)),
      real<float>(NAMED(MPI_REAL)),
      real<float>(NAMED(MPI_REAL4)),
      real<double>(NAMED(MPI_DOUBLE)),
      real<double>(NAMED(MPI_DOUBLE_PRECISION)),
      real<double>(NAMED(MPI_REAL8)),
      real<float, 2>(NAMED(MPI_C_FLOAT_COMPLEX)),
      real<float, 2>(NAMED(MPI_CXX_FLOAT_COMPLEX)),
      real<float, 2>(NAMED(MPI_COMPLEX)),
      real<float, 2>(NAMED(MPI_COMPLEX8)),
      real<double, 2>(NAMED(MPI_C_DOUBLE_COMPLEX)),
      real<double, 2>(NAMED(MPI_CXX_DOUBLE_COMPLEX)),
      real<double, 2>(NAMED(MPI_DOUBLE_COMPLEX)),
      real<double, 2>(NAMED(MPI_COMPLEX16)),
      pair<int>(NAMED(MPI_2INT)),
      pair<MPI_Fint>(NAMED(MPI_2INTEGER)),
      pair<short>(NAMED(MPI_SHORT_INT)),
      pair<long>(NAMED(MPI_LONG_INT)),
      pair<float>(NAMED(MPI_FLOAT_INT)),
      pair<double>(NAMED(MPI_DOUBLE_INT)),
  };
  return elements;
}

const std::vector<Element>& host_elements() {
  static const std::vector<Element> elements{pair<float, float>(NAMED(MPI_2REAL)),
                                             pair<double, double>(NAMED(MPI_2DOUBLE_PRECISION))};
  return elements;
}

}  // namespace weir::test
