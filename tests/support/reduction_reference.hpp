// The reductions of docs/arithmetic.md on the CPU. It shares nothing with the RTL that it checks.
#pragma once

#include <cstddef>
#include <span>

#include "hw/configuration.hpp"

namespace weir::test {

// Combines two vectors element by element; `result` may be one of them. bit_or takes any type and length.
// Throws std::invalid_argument for an undefined operation, unequal lengths or a partial element.
void reduce(hw::Operator op, hw::ElementType type, std::span<const std::byte> left,
            std::span<const std::byte> right, std::span<std::byte> result);

}  // namespace weir::test
