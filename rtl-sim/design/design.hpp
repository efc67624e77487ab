// A switch as a user chooses it: one of the named configurations, or one of their own.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "hw/configuration.hpp"
#include "rtl-sim/design/custom_operator.hpp"

namespace weir::design {

// Of configuration files.
inline constexpr unsigned format = 1;

struct Design {
  hw::Configuration shape;
  std::vector<CustomOperator> custom;

  void set_custom(std::vector<CustomOperator> operators);  // and their bits in the shape
  void rename(std::string_view name);                      // the shape only points to its name
};

// A number that a configuration gives, with the values that the RTL takes.
struct Parameter {
  std::string_view name;
  unsigned hw::Configuration::*member;
  unsigned least, most;
  bool is_power_of_two;
};

std::span<const Parameter> parameters();

// Sets the members that follow from the parameters.
void derive(hw::Configuration& shape);

// Why the RTL cannot be built in this shape, or nothing.
std::string rtl_fault(const hw::Configuration& shape);

// Why a custom operator does not fit it, or nothing.
std::string custom_fault(const Design& design);

// Whatever their names.
bool is_same_hardware(const Design& one, const Design& other);

// Whether it is one of hw::configurations, by name and in all else.
bool is_named(const Design& design);

// `text` is a name, a TOML file relative to `folder`, or such a file's keys in braces. The RTL of the result
// can be built. Throws std::invalid_argument.
Design read_design(std::string_view text, const std::filesystem::path& folder = {});

// Both are whole, and read_design() takes them again. The first is the name, or all keys in braces.
std::string as_line(const Design& design);
std::string as_file(const Design& design);

}  // namespace weir::design
