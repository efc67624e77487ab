// Every operation of one configuration's ALU against the CPU, bit for bit.
#include <gtest/gtest.h>
#include <unistd.h>

#include "tests/alu/scoreboard.hpp"

namespace weir::test {
namespace {

using hw::ElementType;
using hw::Operator;

// What the configuration computes. bit_or also moves data, under any type.
std::vector<Operation> operations() {
  std::vector<Operation> all;
  for (unsigned op = 0; op < hw::operator_names.size(); ++op) {
    for (unsigned type = 0; type < hw::element_type_names.size(); ++type) {
      const Operation next{static_cast<Operator>(op), static_cast<ElementType>(type)};
      if (next.op == Operator::bit_or || computes(alu_configuration(), next.op, next.type))
        all.push_back(next);
    }
  }
  return all;
}

// The parameter only puts the configuration into the test's name.
class Alu : public testing::TestWithParam<std::string_view> {
 protected:
  void issue(Operation operation, std::size_t count, const std::function<Operands(std::size_t)>& operands) {
    scoreboard_.issue(operation, count, operands);
    issued_ += count;
  }

  void issue_seeded(Operation operation, std::size_t count) {
    issue(operation, count, [&](std::size_t) { return draw_operands(operation.type, random_); });
  }

  void issue_seeded_for_all(std::size_t count) {
    for (const Operation operation : operations()) {
      const bool rounds = is_float(operation.type) && operation.op <= Operator::product;
      issue_seeded(operation, rounds ? 20 * count : count);
    }
  }

  // Every left operand of a narrow type with every `step`th right one, from a start that moves with the left.
  void issue_sweep(Operation operation, std::size_t step) {
    const std::size_t values = std::size_t{1} << 8 * size_of(operation.type);
    issue(operation, values * values / step, [&](std::size_t n) {
      return Operands{n % values, n / values * step + n % values / 3 % step};
    });
  }

  void TearDown() override {
    EXPECT_TRUE(issued_ > 0 || IsSkipped());
    EXPECT_GE(scoreboard_.drain(), issued_);
  }

  Scoreboard scoreboard_;
  std::mt19937_64 random_{1};
  std::size_t issued_ = 0;
};

TEST_P(Alu, AllPairsOfEdgeValuesInEveryLaneOfAWord) {
  for (const Operation operation : operations()) {
    const std::vector<std::uint64_t> edges = edge_values(operation.type);
    const std::size_t count = edges.size();
    for (std::size_t shift = 0; shift < 8 / size_of(operation.type); ++shift) {
      issue(operation, count * count, [&](std::size_t n) {
        return Operands{edges[(n + shift) % count], edges[(n + shift) / count % count], random_(), random_()};
      });
    }
  }
}

TEST_P(Alu, SeededOperands) { issue_seeded_for_all(50'000); }

TEST_P(Alu, EveryOperationFollowsEveryOther) {
  const std::vector<Operation> all = operations();
  for (const Operation first : all) {
    for (const Operation second : all) {
      issue_seeded(first, 1);
      issue_seeded(second, 1);
    }
  }
}

TEST_P(Alu, RandomOperationsWithGaps) {
  const std::vector<Operation> all = operations();
  for (int flit = 0; flit < 50'000; ++flit) {
    issue_seeded(all[random_() % all.size()], 1);
    if (random_() % 3 == 0) scoreboard_.idle(1 + random_() % 5);
  }
}

TEST_P(Alu, WorksAtOnceAfterAResetInMidStream) {
  for (const Operation operation : operations()) {
    scoreboard_.issue(operation, 1, [&](std::size_t) { return draw_operands(operation.type, random_); });
    scoreboard_.idle(1, true);
    issue_seeded(operation, 1);
    scoreboard_.drain();
  }
}

TEST_P(Alu, AnUndefinedOperationTripsAnAssertion) {
  // The model reports on stdout, and a death test reads stderr.
  EXPECT_DEATH(
      (dup2(STDERR_FILENO, STDOUT_FILENO), issue_seeded({Operator::bit_and, ElementType::float32}, 1)),
      "Assertion failed.*(OperationIsBuilt|LogicTakesIntegers)");
  issue_seeded({Operator::bit_or, ElementType::float32}, 1);
}

using FullAlu = Alu;

TEST_P(FullAlu, SeededOperands) {
  random_.seed(2);
  issue_seeded_for_all(1'000'000);
}

TEST_P(FullAlu, AllPairsOfBytes) {
  if (!has(alu_configuration(), ElementType::int8)) GTEST_SKIP() << "no 8-bit types";
  for (const Operation operation : operations()) {
    if (size_of(operation.type) == 1) issue_sweep(operation, 1);
  }
}

TEST_P(FullAlu, AShareOfAllPairsOfShortFloats) {
  if (!has(alu_configuration(), ElementType::float16)) GTEST_SKIP() << "no 16-bit floats";
  for (const Operation operation : operations()) {
    if (is_float(operation.type) && size_of(operation.type) == 2) {
      issue_sweep(operation, operation.op <= Operator::product ? 8 : 256);
    }
  }
}

const auto configuration = testing::Values(alu_configuration().name);
const auto as_name = [](const auto& test) { return std::string(test.param); };
INSTANTIATE_TEST_SUITE_P(, Alu, configuration, as_name);
INSTANTIATE_TEST_SUITE_P(, FullAlu, configuration, as_name);

}  // namespace
}  // namespace weir::test
