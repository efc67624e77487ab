// What the shared library of an operator's twin exports. Nothing that it is given need be aligned.
#pragma once

#include <cstddef>

namespace weir::operators {

// The number rises with every change to this file.
inline constexpr const char* twin_symbol = "weir_twin_1";

struct TwinTable {
  std::size_t lane_bytes;

  // Lane by lane. `result` may be either operand.
  void (*combine)(const std::byte* left, const std::byte* right, std::byte* result, std::size_t bytes);

  // The rest is for a twin with values; in any other, a partial is a lane and a value has no bytes.
  std::size_t partial_bytes, value_bytes = 0;
  bool value_is_float = false, value_is_signed = false;

  // Makes `count` partials from any number of vectors of `count` values, which lie end to end.
  void (*widen)(const std::byte* values, std::size_t vectors, std::size_t count,
                std::byte* partials) = nullptr;
  void (*narrow)(const std::byte* partials, std::size_t count, std::byte* values) = nullptr;
};

}  // namespace weir::operators
