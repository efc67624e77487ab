#include <fmt/format.h>

#include "hw/formats/description.hpp"

namespace weir::formats {
namespace {

std::string comment(const std::string& doc, const char* before, const char* after) {
  return doc.empty() ? "" : fmt::format("{}// {}{}", before, doc, after);
}

std::string field_type(const Field& field) {
  if (field.sizing == "type") return camel_case(field.argument);
  if (field.sizing == "mask") return "PortSet";
  if (field.sizing != "bits") return "std::uint16_t";
  const int bits = std::stoi(field.argument);
  if (bits == 1) return "bool";
  return fmt::format("std::uint{}_t", bits <= 8 ? 8 : bits <= 16 ? 16 : bits <= 32 ? 32 : 64);
}

std::string enum_text(const Enum& type) {
  return fmt::format(
      "{0}enum class {1} : std::uint8_t {{ {2} }};\n"
      "inline constexpr std::array<std::string_view, {3}> {4}_names{{\"{5}\"}};\n"
      "constexpr std::string_view name({1} value) {{ return {4}_names.at(static_cast<std::size_t>(value)); "
      "}}\n\n",
      comment(type.doc, "", "\n"), camel_case(type.name), fmt::join(type.values, ", "), type.values.size(),
      type.name, fmt::join(type.values, "\", \""));
}

std::string struct_text(const Struct& type) {
  std::string out = fmt::format("{}struct {} {{\n", comment(type.doc, "", "\n"), camel_case(type.name));
  for (const Field& field : type.fields) {
    out += fmt::format("  {} {}{{}};{}\n", field_type(field), field.name, comment(field.doc, "  ", ""));
  }
  return out + fmt::format("  bool operator==(const {}&) const = default;\n}};\n\n", camel_case(type.name));
}

std::string initialiser(const Description& description, const Configuration& configuration) {
  std::string out = fmt::format("Configuration{{\"{}\", ", configuration.name);
  for (const auto& [key, value] : configuration.parameters) out += fmt::format("{}, ", value);
  const unsigned custom = ((1U << configuration.custom.size()) - 1)
                          << description.find_enum("operator")->values.size();
  return out + fmt::format("{:#x}, {:#x}}}", description.mask("operator", configuration.operators) | custom,
                           description.mask("element_type", configuration.types));
}

std::string configurations_text(const Description& description) {
  std::string out = "struct Configuration {\n  std::string_view name;\n";
  for (const auto& [key, value] : description.configurations.front().parameters) {
    out += fmt::format("  unsigned {};\n", key);
  }
  out +=
      "  unsigned operators, types;  // a bit for each\n};\n\ninline constexpr std::array configurations{\n";
  for (const Configuration& configuration : description.configurations) {
    out += fmt::format("    {},\n", initialiser(description, configuration));
  }
  return out + "};\n\n";
}

}  // namespace

std::string cpp_types(const Description& description) {
  std::string out =
      "#pragma once\n\n#include <array>\n#include <cstdint>\n#include <string_view>\n\n#include "
      "\"hw/port_set.hpp\"\n\nnamespace weir::hw "
      "{\n\n";
  for (const Enum& type : description.enums) out += enum_text(type);
  for (const Struct& type : description.structs) out += struct_text(type);
  return out + configurations_text(description) + "}  // namespace weir::hw\n";
}

std::string cpp_packing(const Description& description, const Configuration& configuration) {
  std::string out = fmt::format(
      "#pragma once\n\n#include \"hw/bits.hpp\"\n#include \"hw/configuration.hpp\"\n\n"
      "namespace weir::hw::{0} {{\n\ninline constexpr auto configuration = {1};\n\n",
      configuration.name, initialiser(description, configuration));
  for (const Struct& type : description.structs) {
    std::string pack, unpack;
    for (const Field& field : type.fields) {
      if (field.sizing == "type" && description.find_enum(field.argument) == nullptr) {
        pack += fmt::format("  pack(bits, value.{});\n", field.name);
        unpack += fmt::format("  unpack(bits, value.{});\n", field.name);
      } else {
        const int width = description.width(field, configuration);
        pack += fmt::format("  bits.put(value.{}, {});\n", field.name, width);
        unpack += fmt::format("  bits.take(value.{}, {});\n", field.name, width);
      }
    }
    out += fmt::format(
        "inline void pack(BitWriter& bits, const {0}& value) {{\n{1}}}\n"
        "inline void unpack(BitReader& bits, {0}& value) {{\n{2}}}\n\n",
        camel_case(type.name), pack, unpack);
  }
  return out + fmt::format("}}  // namespace weir::hw::{0}\n\nnamespace built = weir::hw::{0};\n",
                           configuration.name);
}

}  // namespace weir::formats
