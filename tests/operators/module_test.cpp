// The shipped modules against their twins: the same bits, after exactly the stated latency.
#include <Vdd_sum.h>
#include <Vexact_sum.h>
#include <gtest/gtest.h>

#include <cstring>
#include <deque>
#include <optional>

#include "rtl-sim/design/custom_operator.hpp"
#include "tests/operators/terms.hpp"
#include "tests/operators/twins.hpp"

namespace weir::test {
namespace {

// Operands come in bursts, and in the gaps the inputs hold noise.
template <class Model, class Draw>
void compare(const std::string& name, int trials, Draw draw) {
  using Lane = decltype(draw(std::declval<Terms&>()).first);
  const host::Twin twin = shipped_twin(name);
  const unsigned latency = design::read_operator(name).latency;
  VerilatedContext context;
  context.randReset(2);
  Model model(&context);
  Terms random(4);
  std::deque<std::optional<std::pair<Lane, Lane>>> under_way(latency - 1);
  for (int cycle = 0; cycle < trials; ++cycle) {
    const auto operands = draw(random);
    model.valid_i = random.below(cycle / 256 % 8 == 0 ? 16 : 1) == 0;
    under_way.push_back(model.valid_i ? std::optional(operands) : std::nullopt);
    std::memcpy(model.left_i.data(), &operands.first, sizeof(Lane));
    std::memcpy(model.right_i.data(), &operands.second, sizeof(Lane));
    for (const int level : {0, 1}) {
      model.clk_i = level;
      model.eval();
    }
    if (const auto& due = under_way.front()) {
      Lane result;
      std::memcpy(&result, model.result_o.data(), sizeof result);
      ASSERT_EQ(result, combined(twin, due->first, due->second)) << "of " << testing::PrintToString(*due);
    }
    under_way.pop_front();
  }
}

// Any bits at all, not only normal pairs: the twin is the definition for them too.
auto draw_pairs(Terms& random) {
  const int centre = random.centre(), spread = std::array{0, 2, 35, 70}.at(random.below(4));
  const int drop = std::array{0, 54, 54, 110}.at(random.below(4));
  const auto part = [&](int lower) {
    return bits_of(random.below(12) == 0 ? random.edge() : random.near(centre - lower, spread));
  };
  std::array left{part(0), part(drop)}, right{part(0), part(drop)};
  for (const int index : {0, 1}) {
    if (random.below(6) == 0) right.at(index) = (left.at(index) ^ 1ULL << 63) + random.below(3) - 1;
  }
  return std::pair(left, right);
}

// A word that complements the other passes a carry on.
auto draw_digits(Terms& random) {
  std::array<std::uint64_t, 4> left{}, right{};
  for (std::size_t word = 0; word < left.size(); ++word) {
    left.at(word) = random.pattern();
    right.at(word) = random.below(2) == 0 ? ~left.at(word) : random.pattern();
  }
  return std::pair(left, right);
}

TEST(OperatorModule, DdSumIsItsTwin) { compare<Vdd_sum>("dd_sum", 500'000, draw_pairs); }
TEST(OperatorModule, ExactSumIsItsTwin) { compare<Vexact_sum>("exact_sum", 100'000, draw_digits); }
TEST(FullOperatorModule, DdSumIsItsTwin) { compare<Vdd_sum>("dd_sum", 30'000'000, draw_pairs); }

}  // namespace
}  // namespace weir::test
