#include "hw/formats/description.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <stdexcept>

namespace weir::formats {
namespace {

int index_bits(unsigned choices) { return std::max(1, static_cast<int>(std::bit_width(choices - 1))); }

std::string text(const toml::table& table, std::string_view key) {
  return table[key].value_or(std::string());
}

std::vector<std::string> texts(const toml::table& table, std::string_view key) {
  std::vector<std::string> values;
  for (const toml::node& value : table.at(key).ref<toml::array>()) values.push_back(value.ref<std::string>());
  return values;
}

Field read_field(const toml::table& table) {
  Field field{text(table, "name"), text(table, "doc"), "bits", std::to_string(table["bits"].value_or(0))};
  for (const char* sizing : {"type", "index", "count", "mask"}) {
    if (table.contains(sizing)) return {field.name, field.doc, sizing, text(table, sizing)};
  }
  return field;
}

Configuration read_configuration(std::string_view name, const toml::table& table) {
  Configuration configuration{std::string(name), {}, texts(table, "operators"), texts(table, "types")};
  auto& parameters = configuration.parameters;
  for (const auto& [key, value] : table) {
    if (value.is_integer()) parameters[std::string(key.str())] = value.value_or(0);
  }
  configuration.derive();
  return configuration;
}

}  // namespace

void Configuration::derive() {
  parameters["packet_flits"] = parameters.at("packet_bytes") * 8 / parameters.at("flit_bits");
  parameters["slot_flits"] = parameters.at("slot_bytes") * 8 / parameters.at("flit_bits");
  parameters["child_ports"] = parameters.at("ports") - parameters.at("uplinks");
  parameters["taps"] = 2 * parameters.at("ports");
  parameters["levels"] = index_bits(parameters.at("ports"));
}

const Enum* Description::find_enum(const std::string& name) const {
  const auto found = std::ranges::find(enums, name, &Enum::name);
  return found == enums.end() ? nullptr : &*found;
}

int Description::width(const Field& field, const Configuration& configuration) const {
  if (field.sizing == "bits") return std::stoi(field.argument);
  if (field.sizing == "type") return width(field.argument, configuration);
  const int parameter = configuration.parameters.at(field.argument);
  if (field.sizing == "mask") return parameter;
  return index_bits(field.sizing == "count" ? parameter + 1 : parameter);
}

int Description::width(const std::string& type, const Configuration& configuration) const {
  if (const Enum* found = find_enum(type)) return index_bits(found->values.size());
  const auto found = std::ranges::find(structs, type, &Struct::name);
  if (found == structs.end()) throw std::runtime_error("no enum or struct is named " + type);
  int bits = 0;
  for (const Field& field : found->fields) bits += width(field, configuration);
  return bits;
}

unsigned Description::mask(const std::string& enum_name, const std::vector<std::string>& chosen) const {
  const auto& values = find_enum(enum_name)->values;
  unsigned bits = 0;
  for (const std::string& name : chosen) {
    const auto found = std::ranges::find(values, name);
    if (found == values.end()) throw std::runtime_error(fmt::format("{} is no {}", name, enum_name));
    bits |= 1U << (found - values.begin());
  }
  return bits;
}

Description read_formats(const std::string& formats_file) {
  Description description;
  const toml::table formats = toml::parse_file(formats_file);
  for (const toml::node& node : formats.at("enum").ref<toml::array>()) {
    const auto& table = node.ref<toml::table>();
    description.enums.push_back(
        {text(table, "name"), text(table, "prefix"), text(table, "doc"), texts(table, "values")});
  }
  for (const toml::node& node : formats.at("struct").ref<toml::array>()) {
    const auto& table = node.ref<toml::table>();
    description.structs.push_back({text(table, "name"), text(table, "doc"), {}});
    for (const toml::node& field : table.at("fields").ref<toml::array>()) {
      description.structs.back().fields.push_back(read_field(field.ref<toml::table>()));
    }
  }
  return description;
}

Description read_description(const std::string& formats_file, const std::string& configurations_file) {
  Description description = read_formats(formats_file);
  const toml::table configurations = toml::parse_file(configurations_file);
  for (const auto& [name, table] : configurations) {
    description.configurations.push_back(read_configuration(name.str(), table.ref<toml::table>()));
  }
  return description;
}

std::string camel_case(const std::string& snake_case) {
  std::string result;
  bool starts_word = true;
  for (const char letter : snake_case) {
    if (letter != '_') result += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    starts_word = letter == '_';
  }
  return result;
}

}  // namespace weir::formats
