// The shipped twins against exact integers.
#include <gtest/gtest.h>

#include <cfenv>

#include "tests/operators/reference.hpp"
#include "tests/operators/terms.hpp"
#include "tests/operators/twins.hpp"

namespace weir::test {
namespace {

using Doubles = std::vector<double>;
using Limits = std::numeric_limits<double>;

// Deals the terms to random partials, and combines those in a random tree.
double sum_in_any_order(const host::Twin& twin, Doubles terms, Terms& random) {
  std::vector<std::vector<std::byte>> partials;
  do {
    const std::size_t taken = random.below(std::min<std::size_t>(terms.size(), 5) + 1);
    twin.widen(terms.data() + (terms.size() - taken), taken, 1,
               partials.emplace_back(twin.table().partial_bytes).data());
    terms.resize(terms.size() - taken);
  } while (!terms.empty());
  for (; partials.size() > 1; partials.pop_back()) {
    std::vector<std::byte>& other = partials[random.below(partials.size() - 1)];
    twin.combine(partials.back().data(), other.data(), other.data(), other.size());
  }
  double sum = 0;
  twin.narrow(partials[0].data(), 1, &sum);
  return sum;
}

class ExactSum : public testing::Test {
 protected:
  std::uint64_t sum(const Doubles& terms) { return bits_of(sum_in_any_order(twin_, terms, random_)); }

  // Some terms cancel, so that the sum is far below the greatest of them.
  void try_random_sums(int trials) {
    for (int trial = 0; trial < trials; ++trial) {
      const int centre = random_.centre(), spread = std::array{1, 60, 300, 2046}.at(random_.below(4));
      Doubles terms(random_.below(12));
      for (double& term : terms)
        term = random_.below(64) == 0 ? random_.edge() : random_.near(centre, spread);
      for (std::size_t index = random_.below(terms.size() + 1); index-- > 0;) terms.push_back(-terms[index]);
      ASSERT_EQ(sum(terms), bits_of(rounded_sum(terms))) << "trial " << trial;
    }
  }

  host::Twin twin_ = shipped_twin("exact_sum");
  Terms random_{1};
};

TEST_F(ExactSum, OfTwoTermsIsTheProcessorsSum) {
  for (const std::uint64_t left : edge_bits) {
    for (const std::uint64_t right : edge_bits) {
      for (const std::uint64_t signs : {0, 1, 2, 3}) {
        const auto a = std::bit_cast<double>(left | signs << 63),
                   b = std::bit_cast<double>(right | signs / 2 << 63);
        EXPECT_EQ(sum({a, b}), bits_of(std::isnan(a + b) ? Limits::quiet_NaN() : a + b)) << a << " + " << b;
      }
    }
  }
}

TEST_F(ExactSum, RoundsOnlyOnce) {
  const double most = Limits::max(), least = Limits::denorm_min();
  EXPECT_EQ(sum({most, most, least, -most, -most}), bits_of(least));
  EXPECT_EQ(sum({most, most, -most}), bits_of(most));
  EXPECT_EQ(sum({1, 0x1p-53}), bits_of(1));
  EXPECT_EQ(sum({1, 0x1p-53, least}), bits_of(1 + 0x1p-52));
  EXPECT_EQ(sum({-most, -0x1p970, least}), bits_of(-most));
  EXPECT_EQ(sum({-most, -0x1p970}), bits_of(-Limits::infinity()));
  EXPECT_EQ(sum({-most, -most, Limits::infinity()}), bits_of(Limits::infinity()));
}

TEST_F(ExactSum, IsMinusZeroOnlyIfEveryTermIs) {
  EXPECT_EQ(sum({-0.0, -0.0, -0.0}), bits_of(-0.0));
  EXPECT_EQ(sum({-0.0, 0.0, -0.0}), bits_of(0.0));
  EXPECT_EQ(sum({-0.0, -1.0, 1.0}), bits_of(0.0));
  EXPECT_EQ(sum({}), bits_of(0.0));
}

// The least negative number has a one in every bit of every digit.
TEST_F(ExactSum, HasRoomForTheCarriesOf32768Ranks) {
  for (const double term : {-Limits::denorm_min(), 0x1.fffffffffffffp+1000}) {
    std::array<std::byte, 288> partial{};
    twin_.widen(&term, 1, 1, partial.data());
    for (int doubling = 0; doubling < 15; ++doubling) partial = combined(twin_, partial, partial);
    double total = 0;
    twin_.narrow(partial.data(), 1, &total);
    EXPECT_EQ(total, 32768 * term);
  }
}

TEST_F(ExactSum, IgnoresTheCallersRoundingAndKeepsIt) {
  std::fesetround(FE_UPWARD);
  EXPECT_EQ(sum({1, 0x1p-60}), bits_of(1));
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

TEST_F(ExactSum, IsTheRoundedSumOfIntegers) { try_random_sums(20'000); }

using FullExactSum = ExactSum;
TEST_F(FullExactSum, IsTheRoundedSumOfIntegers) { try_random_sums(1'000'000); }

using Pair = std::array<double, 2>;

// The low part is at most half a unit in the last place of the high one.
Pair normal_pair(Terms& random, int centre, int spread) {
  const double high = random.near(centre, spread);
  const double low = random.near(static_cast<int>(bits_of(high) >> 52 & 0x7ff) - 56, 3);
  return {high, high + low == high ? low : 0};
}

TEST(DdSum, IsNormalAndWithinItsBoundAndCommutes) {
  const host::Twin twin = shipped_twin("dd_sum");
  const auto value = [](const Pair& pair) { return exactly(pair[0]) + exactly(pair[1]); };
  Terms random(2);
  for (int trial = 0; trial < 30'000; ++trial) {
    const int centre = std::min(random.centre(), 1900), spread = trial % 2 == 0 ? 1 : 70;
    const Pair left = normal_pair(random, centre, spread);
    const Pair right = trial % 5 == 0 ? Pair{-left[0], left[1] / 3} : normal_pair(random, centre, spread);
    const Pair sum = combined(twin, left, right);
    ASSERT_LE(abs(value(sum) - value(left) - value(right)) << 104, abs(value(left)) + abs(value(right)))
        << trial;
    ASSERT_EQ(sum[0] + sum[1], sum[0]) << trial;
    const Pair swapped = combined(twin, right, left);
    ASSERT_EQ(std::pair(bits_of(sum[0]), bits_of(sum[1])),
              std::pair(bits_of(swapped[0]), bits_of(swapped[1])));
  }
}

TEST(DdSum, KeepsWhatDoublesLoseAndPassesOnWhatIsNotFinite) {
  const host::Twin twin = shipped_twin("dd_sum");
  Terms random(3);
  const auto sum = [&](const Doubles& terms) { return bits_of(sum_in_any_order(twin, terms, random)); };
  const double infinity = Limits::infinity();
  EXPECT_EQ(sum({0x1p80, 3, -0x1p80, 4}), bits_of(7));
  EXPECT_EQ(sum({1, -infinity, 2}), bits_of(-infinity));
  EXPECT_EQ(sum({Limits::max(), Limits::max()}), bits_of(infinity));
  EXPECT_EQ(sum({infinity, 1, -infinity}), bits_of(Limits::quiet_NaN()));
  EXPECT_EQ(sum({-0.0, -0.0}), bits_of(0.0));
}

}  // namespace
}  // namespace weir::test
