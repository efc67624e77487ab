// Operands that are likely to show a fault in an ALU, as bit patterns.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "tests/alu/model.hpp"

namespace weir::test {

struct Operands {
  std::uint64_t left = 0;
  std::uint64_t right = 0;
  // For minloc and maxloc: an index, and above it the padding of a 16-byte pair.
  std::uint64_t left_index = 0;
  std::uint64_t right_index = 0;
};

std::vector<std::uint64_t> edge_values(hw::ElementType type);

// Biased to equal and near values, long carries, cancellation, ties, underflow and overflow.
Operands draw_operands(hw::ElementType type, std::mt19937_64& random);

}  // namespace weir::test
