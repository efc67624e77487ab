// A switch's custom operators take the codes that follow those of hw::Operator, in the order of its
// configuration. Their element type is uint8, and their bits in Configuration::operators say how many there
// are.
#pragma once

#include "hw/configuration.hpp"

namespace weir::hw {

inline constexpr unsigned max_custom_operators = 4;
static_assert(operator_names.size() + max_custom_operators == 16,
              "a signature has four bits for the operator");

constexpr bool is_custom(Operator op) { return static_cast<std::size_t>(op) >= operator_names.size(); }
constexpr unsigned place_of(Operator custom) { return static_cast<unsigned>(custom) - operator_names.size(); }
constexpr Operator custom_operator(unsigned place) {
  return static_cast<Operator>(operator_names.size() + place);
}

constexpr bool has_custom(const Configuration& configuration, unsigned place) {
  return place < max_custom_operators && has(configuration, custom_operator(place));
}

}  // namespace weir::hw
