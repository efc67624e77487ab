// Ties the CPU reference to the rules of docs/arithmetic.md, with answers that follow from the bit layouts.
#include <gtest/gtest.h>

#include "tests/support/reduction_reference.hpp"

namespace weir::test {
namespace {

using enum hw::ElementType;
using enum hw::Operator;
using Word = std::uint64_t;
using WidePair = std::array<Word, 2>;

// The result overwrites the left operand.
template <typename Bits = Word>
Bits reduced(hw::Operator op, hw::ElementType type, std::type_identity_t<Bits> left,
             std::type_identity_t<Bits> right) {
  const auto bytes = std::as_writable_bytes(std::span(&left, 1));
  reduce(op, type, bytes, std::as_bytes(std::span(&right, 1)), bytes);
  return left;
}

TEST(ReductionReference, IntegersWrapWithinTheirElements) {
  EXPECT_EQ(reduced(sum, int8, 0x7f'ff, 0x01'01), 0x80'00U);
  EXPECT_EQ(reduced(product, uint16, 0xffff, 0xffff), 1U);
  EXPECT_EQ(reduced(min, int8, 0x80, 0x01), 0x80U);
  EXPECT_EQ(reduced(min, uint8, 0x80, 0x01), 0x01U);
  EXPECT_EQ(reduced(logical_and, int16, 0x0100'0100, 0x0000'0002), 0x0000'0001U);
  EXPECT_EQ(reduced(logical_xor, int16, 0x0100'0100, 0x0000'0002), 0x0001'0000U);
}

TEST(ReductionReference, ShortFloatsRoundToNearestEven) {
  EXPECT_EQ(reduced(sum, float16, 0x3c01'3c00, 0x1000'1000), 0x3c02'3c00U);   // 2^-11 is half a step
  EXPECT_EQ(reduced(sum, bfloat16, 0x3f81'3f80, 0x3b80'3b80), 0x3f82'3f80U);  // and here 2^-8
  EXPECT_EQ(reduced(sum, float16, 0x7bff'7bff, 0x4c00'4bff), 0x7c00'7bffU);   // 65504 + 16 overflows
  EXPECT_EQ(reduced(sum, float16, 0x03ff, 0x0001), 0x0400U);
  EXPECT_EQ(reduced(product, float16, 0x0003'8001, 0x3800'3800), 0x0002'8000U);  // halves of subnormals
}

TEST(ReductionReference, NansAreCanonicalAndZerosOrdered) {
  EXPECT_EQ(reduced(sum, float16, 0x7c00, 0xfc00), 0x7e00U);
  EXPECT_EQ(reduced(min, bfloat16, 0xff81, 0x3f80), 0x7fc0U);
  EXPECT_EQ(reduced(product, float32, 0x7f80'0000, 0), 0x7fc0'0000U);
  EXPECT_EQ(reduced(max, float64, 0, ~Word{0}), 0x7ff8'0000'0000'0000U);
  EXPECT_EQ(reduced(min, float32, 0, 0x8000'0000), 0x8000'0000U);
  EXPECT_EQ(reduced(max, float32, 0x8000'0000, 0), 0U);
  EXPECT_EQ(reduced(bit_or, float32, 0xff80'0001, 0), 0xff80'0001U);
}

TEST(ReductionReference, PairsPreferNansAndThenTheLowerIndex) {
  EXPECT_EQ(reduced(maxloc, int32, 0x1'0000'0007, 0xffff'ffff'0000'0007), 0xffff'ffff'0000'0007U);
  EXPECT_EQ(reduced(minloc, float32, 0x1'ff80'0000, 0x2'ffff'ffff), 0x2'7fc0'0000U);
  EXPECT_EQ(reduced(maxloc, float32, 0x2'7fff'ffff, 0x1'7f80'0001), 0x1'7fc0'0000U);
  EXPECT_EQ(reduced(minloc, float32, 0x1'0000'0000, 0x2'8000'0000), 0x2'8000'0000U);
  EXPECT_EQ(reduced<WidePair>(minloc, int64, {5, 0xaa'0000'0002}, {5, 0xbb'0000'0001}), (WidePair{5, 1}));
}

TEST(ReductionReference, RefusesWhatIsNotDefined) {
  std::array<std::byte, 8> bytes{};
  EXPECT_THROW(reduce(bit_and, float32, bytes, bytes, bytes), std::invalid_argument);
  EXPECT_THROW(reduce(minloc, int64, bytes, bytes, bytes), std::invalid_argument);
  EXPECT_THROW(reduce(sum, int32, bytes, std::span(bytes).first(4), bytes), std::invalid_argument);
}

}  // namespace
}  // namespace weir::test
