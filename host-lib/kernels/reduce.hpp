// Element-wise reduction on the host's vector units, bit for bit as the switch's ALUs do it
// (docs/arithmetic.md).
#pragma once

#include <cstddef>

#include "hw/configuration.hpp"

namespace weir::host {

// `bytes` must be a whole number of elements. Nothing need be aligned, and `result` may be either operand.
// The caller's floating-point modes do not matter and are kept; its exception flags may be raised. Throws
// std::invalid_argument for an operation that is not defined (bit_or takes any type).
void reduce(hw::Operator op, hw::ElementType type, const std::byte* left, const std::byte* right,
            std::byte* result, std::size_t bytes);

}  // namespace weir::host
