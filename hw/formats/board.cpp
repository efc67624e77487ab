#include "hw/formats/board.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>

namespace weir::formats {
namespace {

const Struct* struct_of(const Description& description, const Field& field) {
  const auto found = std::ranges::find(description.structs, field.argument, &Struct::name);
  return field.sizing == "type" && found != description.structs.end() ? &*found : nullptr;
}

}  // namespace

Board read_board(const std::string& file) {
  Board board{.structs = read_formats(file).structs};
  const toml::table table = toml::parse_file(file);
  for (const auto& [name, value] : table.at("constants").ref<toml::table>())
    board.constants[std::string(name.str())] = value.value_or(0U);
  for (const auto& [name, node] : table.at("registers").ref<toml::table>()) {
    const auto& keys = node.ref<toml::table>();
    board.registers.push_back({std::string(name.str()), keys.at("access").ref<std::string>(),
                               keys.at("doc").ref<std::string>(), keys.at("offset").value_or(0U)});
  }
  std::ranges::sort(board.registers, {}, &Register::offset);
  return board;
}

std::vector<Leaf> leaves(const Description& description, const Struct& type,
                         const Configuration& configuration) {
  std::vector<Leaf> all;
  int first_bit = 0;
  for (const Field& field : type.fields) {
    const int bits = description.width(field, configuration);
    if (const Struct* inner = struct_of(description, field)) {
      for (const Leaf& leaf : leaves(description, *inner, configuration))
        all.push_back({field.name + "." + leaf.name, leaf.doc, first_bit + leaf.first_bit, leaf.bits});
    } else {
      all.push_back({field.name, field.doc, first_bit, bits});
    }
    first_bit += bits;
  }
  return all;
}

std::vector<Struct> outer_structs(const Description& description, const Board& board) {
  std::set<const Struct*> inner;
  for (const Struct& type : description.structs) {
    for (const Field& field : type.fields) inner.insert(struct_of(description, field));
  }
  std::vector<Struct> outer = board.structs;
  for (const Struct& type : description.structs) {
    // On a board, credit frames stand in for credits.
    if (!inner.contains(&type) && type.name != "credit") outer.push_back(type);
  }
  return outer;
}

std::vector<Enum> enums_of(const Description& description, const Configuration& configuration) {
  std::vector<Enum> enums = description.enums;
  Enum& operators = *std::ranges::find(enums, "operator", &Enum::name);
  for (const CustomOperator& custom : configuration.custom)
    operators.values.push_back("custom_" + custom.module);
  return enums;
}

std::string cpp_leaf_values(const Description& description) {
  std::string out =
      "#pragma once\n\n#include <vector>\n\n#include \"hw/formats.hpp\"\n\nnamespace weir::hw {\n\n"
      "struct LeafValues {\n  std::string_view type;\n  std::vector<std::uint64_t> values;\n};\n\n"
      "inline std::uint64_t leaf_value(const PortSet& ports) { return ports.to_ullong(); }\n"
      "inline std::uint64_t leaf_value(auto value) { return static_cast<std::uint64_t>(value); }\n\n";
  for (const Struct& type : description.structs) {
    std::vector<std::string> values;
    for (const Leaf& leaf : leaves(description, type, description.configurations.front()))
      values.push_back(fmt::format("leaf_value(value.{})", leaf.name));
    out +=
        fmt::format("inline LeafValues leaf_values(const {}& value) {{\n  return {{\"{}\", {{{}}}}};\n}}\n",
                    camel_case(type.name), type.name, fmt::join(values, ", "));
  }
  return out + "\n}  // namespace weir::hw\n";
}

std::string systemverilog_board_package(const Board& board) {
  std::string out = "package weir_board_pkg;\n";
  for (const auto& [name, value] : board.constants)
    out += fmt::format("  localparam int unsigned {} = {};\n", camel_case(name), value);
  out += "\n";
  for (const Register& each : board.registers)
    out += fmt::format("  localparam logic [7:0] Reg{} = 8'h{:02x};\n", camel_case(each.name), each.offset);
  for (const Struct& type : board.structs) out += systemverilog_struct({}, type, {});
  return out + "endpackage\n";
}

}  // namespace weir::formats
