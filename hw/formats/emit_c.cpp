#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "hw/formats/board.hpp"

namespace weir::formats {
namespace {

std::string identifier(std::string name) {
  std::ranges::replace(name, '.', '_');
  return name;
}

std::string macro(const std::string& name) {
  std::string upper = "weir_" + identifier(name);
  for (char& letter : upper) letter = static_cast<char>(std::toupper(letter));
  return upper;
}

std::string define(const std::string& name, const auto& value, const std::string& doc = "") {
  return fmt::format("#define {} {}{}\n", macro(name), value, doc.empty() ? "" : " /* " + doc + " */");
}

std::string enum_text(const Enum& type) {
  std::string out = fmt::format("\nenum weir_{} {{\n", type.name);
  for (const std::string& value : type.values)
    out += fmt::format("  {},\n", macro(type.prefix + "_" + value));
  return out + "};\n";
}

std::string row_function(const Struct& type, const std::vector<Leaf>& fields) {
  std::vector<std::string> parameters, terms;
  for (const Leaf& leaf : fields) {
    parameters.push_back("uint64_t " + identifier(leaf.name));
    terms.push_back(
        fmt::format("WEIR_FIELD({}, {})", macro(type.name + "_" + leaf.name), identifier(leaf.name)));
  }
  return fmt::format("static inline uint64_t weir_{}({}) {{\n  return {};\n}}\n", type.name,
                     fmt::join(parameters, ", "), fmt::join(terms, " |\n         "));
}

std::string struct_text(const Struct& type, const std::vector<Leaf>& fields) {
  std::string out = fmt::format("\n/* {}{}{} */\n", type.name, type.doc.empty() ? "" : ": ", type.doc);
  out += define(type.name + "_width", fields.back().first_bit + fields.back().bits);
  for (const Leaf& leaf : fields) {
    out += define(type.name + "_" + leaf.name + "_lsb", leaf.first_bit, leaf.doc);
    out += define(type.name + "_" + leaf.name + "_width", leaf.bits);
  }
  return type.name.ends_with("_row") ? out + row_function(type, fields) : out;
}

constexpr const char* opening = R"(#ifndef WEIR_SWITCH_H
#define WEIR_SWITCH_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdint.h>
#endif

/* A value in its place in a row. */
#define WEIR_FIELD(field, value) (((uint64_t)(value) & (~(uint64_t)0 >> (64 - field##_WIDTH))) << field##_LSB)

)";

constexpr const char* closing = R"(
/* Stores a row in a table of each of `ports`. `registers` is the mapped AXI4-Lite space. */
static inline void weir_store(volatile uint32_t* registers, enum weir_table table, uint64_t ports, uint64_t row) {
  registers[WEIR_REG_ROW_LOW / 4] = (uint32_t)row;
  registers[WEIR_REG_ROW_HIGH / 4] = (uint32_t)(row >> 32);
  registers[WEIR_REG_PORTS_LOW / 4] = (uint32_t)ports;
  registers[WEIR_REG_PORTS_HIGH / 4] = (uint32_t)(ports >> 32);
  registers[WEIR_REG_STORE / 4] = (uint32_t)table;
}

#endif
)";

}  // namespace

std::string c_header(const Description& description, const Board& board, const Configuration& configuration) {
  std::string out = opening;
  for (const auto& [name, value] : board.constants) out += define(name, fmt::format("{}u", value));
  for (const auto& [name, value] : configuration.parameters) out += define(name, value);
  out += define("operators", fmt::format("{:#x}", description.mask("operator", configuration.operators)));
  out += define("types", fmt::format("{:#x}", description.mask("element_type", configuration.types)));
  out += define("custom_operators", configuration.custom.size());
  out += "\n";
  for (const Register& each : board.registers)
    out += define("reg_" + each.name, fmt::format("{:#04x}", each.offset), each.access + ": " + each.doc);
  for (const Enum& type : enums_of(description, configuration)) out += enum_text(type);
  for (const Struct& type : outer_structs(description, board))
    out += struct_text(type, leaves(description, type, configuration));
  return out + closing;
}

}  // namespace weir::formats
