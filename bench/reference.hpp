// The data of a benchmark, and what its results must be. No MPI here.
#pragma once

#include <cstddef>

#include "bench/layout.hpp"

namespace weir::bench {

// Values differ by round, member and element. Floats are small whole numbers, so every order of reduction
// gives the same bits.
struct Reference {
  hw::ElementType type;
  hw::Operator op;
  unsigned members;
  std::uint64_t round;

  [[nodiscard]] std::vector<std::byte> given(unsigned member, Range range) const;
  [[nodiscard]] std::vector<std::byte> reduced(Range range) const;

  // Both work on the elements of `range`, which begin at `vector`. The second makes the member's the right
  // operands of a reduction.
  void write(unsigned member, Range range, std::byte* vector) const;
  void reduce_into(unsigned member, Range range, std::byte* vector) const;
};

}  // namespace weir::bench
