// Vectors to reduce, and what the reference makes of them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tests/alu/operands.hpp"

namespace weir::test {

// All that are defined, and bit_or of floats.
std::vector<Operation> all_operations();

struct Case {
  Case(Operation what, const std::vector<Operands>& elements);

  // Empty if `result` is the start of `expected`; otherwise it describes the first wrong element.
  std::string fault_in(std::span<const std::byte> result) const;

  Operation operation;
  std::size_t element_bytes;
  std::vector<std::byte> left;
  std::vector<std::byte> right;
  std::vector<std::byte> expected;
};

Case drawn_case(Operation operation, std::size_t elements);

// Each of `lefts` with each of `rights`, and drawn indices.
Case crossed_case(Operation operation, const std::vector<std::uint64_t>& lefts,
                  const std::vector<std::uint64_t>& rights);

}  // namespace weir::test
