// What software needs to know about a switch: its shape, its arithmetic and its tables.
#pragma once

#include <cstdint>
#include <variant>

#include "hw/formats.hpp"

namespace weir::hw {

constexpr const Configuration* find_configuration(std::string_view name) {
  for (const Configuration& configuration : configurations) {
    if (configuration.name == name) return &configuration;
  }
  return nullptr;
}

constexpr bool is_float(ElementType type) { return type >= ElementType::float16; }

constexpr bool is_located(Operator op) { return op == Operator::minloc || op == Operator::maxloc; }

constexpr unsigned size_of(ElementType type) {
  constexpr std::array sizes{1U, 1U, 2U, 2U, 4U, 4U, 8U, 8U, 2U, 2U, 4U, 8U};
  return sizes.at(static_cast<std::size_t>(type));
}

constexpr unsigned element_bytes(Operator op, ElementType type) {
  return size_of(type) * (is_located(op) ? 2 : 1);
}

// Logical and bitwise operators take integers; minloc and maxloc take values of 32 or 64 bits.
constexpr bool is_defined(Operator op, ElementType type) {
  if (is_located(op)) return size_of(type) >= 4;
  return op < Operator::logical_and || !is_float(type);
}

constexpr bool has(const Configuration& configuration, Operator op) {
  return (configuration.operators >> static_cast<unsigned>(op) & 1) != 0;
}

constexpr bool has(const Configuration& configuration, ElementType type) {
  return (configuration.types >> static_cast<unsigned>(type) & 1) != 0;
}

constexpr bool computes(const Configuration& configuration, Operator op, ElementType type) {
  return is_defined(op, type) && has(configuration, op) && has(configuration, type);
}

inline constexpr unsigned max_vcs = 4;

// A whole link, in the unit of rates, and the cycles over which an output meters what no rate covers.
inline constexpr std::int32_t link_rate = 1 << 16;
inline constexpr std::int64_t rate_period = 3840;
inline constexpr Bid no_limit{.link = 0, .rate = 0xffff};

// One register write. The alternatives of `row` are in the order of Table.
struct TableWrite {
  PortSet ports;  // for the tables that each port has to itself
  std::variant<RouteRow, TurnRow, CreditsRow, CapacityRow, GroupRow, PlanRow, WindowRow, ClearSlotRow> row;
};

}  // namespace weir::hw
