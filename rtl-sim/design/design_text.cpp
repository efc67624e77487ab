// Configurations to and from TOML.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "hw/operators/codes.hpp"
#include "rtl-sim/design/design.hpp"
#include "rtl-sim/platform/file_text.hpp"
#include "rtl-sim/platform/toml_text.hpp"

namespace weir::design {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = 64 << 10, longest_name = 48;

Words configuration_names() {
  Words names;
  for (const hw::Configuration& configuration : hw::configurations) names.push_back(configuration.name);
  return names;
}

Design named(std::string_view name) { return {hw::configurations.at(choose(name, configuration_names()))}; }

std::string word_of(const toml::node& node) {
  if (!node.is_string()) refuse("is a word in quotes");
  return std::string(trimmed(node.as_string()->get()));
}

unsigned number_of(const toml::node& node) {
  const std::optional<unsigned> number = node.is_integer() ? node.value<unsigned>() : std::nullopt;
  if (!number) refuse("is a whole number, with no sign and no quotes");
  return *number;
}

unsigned mask_of(const toml::node& node, std::span<const std::string_view> names) {
  if (!node.is_array()) refuse("is a list, as in [\"{}\"]", names.front());
  unsigned mask = 0;
  for (const toml::node& each : *node.as_array())
    mask |= 1U << choose(word_of(each), {names.begin(), names.end()});
  return mask;
}

std::string list_of(unsigned mask, std::span<const std::string_view> names) {
  std::vector<std::string> chosen;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if ((mask >> i & 1) != 0) chosen.push_back(fmt::format("\"{}\"", names[i]));
  }
  return fmt::format("[{}]", fmt::join(chosen, ", "));
}

std::vector<CustomOperator> custom_of(const toml::node& node, const fs::path& folder) {
  if (!node.is_array()) refuse("is a list, as in [\"exact_sum\", \"my/folder\"]");
  if (node.as_array()->size() > hw::max_custom_operators)
    refuse("a switch has at most {}", hw::max_custom_operators);
  std::vector<CustomOperator> all;
  for (const toml::node& each : *node.as_array()) {
    const CustomOperator custom = read_operator(word_of(each), folder);
    if (std::ranges::count(all, custom.name, &CustomOperator::name) > 0)
      refuse("two are named {}", custom.name);
    all.push_back(custom);
  }
  return all;
}

std::string list_of(const std::vector<CustomOperator>& all) {
  std::vector<std::string> words;
  for (const CustomOperator& custom : all) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(as_word(custom)), toml::format_flags::allow_unicode_strings);
    words.push_back(quoted.str());
  }
  return fmt::format("[{}]", fmt::join(words, ", "));
}

// A name goes into messages, files' names and TOML as it is.
std::string plain_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return name.empty() ? "custom" : name.substr(0, longest_name);
}

void set(Design& design, std::string_view key, const toml::node& value, const fs::path& folder) {
  hw::Configuration& shape = design.shape;
  if (key == "format" && number_of(value) != format)
    refuse("{} is not known; this Weir reads format {}", number_of(value), format);
  if (key == "name") design.rename(plain_name(word_of(value)));
  if (key == "operators") shape.operators = mask_of(value, hw::operator_names);
  if (key == "custom_operators") design.set_custom(custom_of(value, folder));
  if (key == "types") shape.types = mask_of(value, hw::element_type_names);
  for (const Parameter& parameter : parameters()) {
    if (key == parameter.name) shape.*parameter.member = number_of(value);
  }
}

Design from_table(const toml::table& table, const std::string& name, const fs::path& folder) {
  Words keys{"format", "name", "base", "operators", "custom_operators", "types"};
  for (const Parameter& parameter : parameters()) keys.push_back(parameter.name);
  std::map<std::string_view, const toml::node*> given;
  for (const auto& [key, value] : table) {
    if (!given.emplace(keys[choose(key.str(), keys)], &value).second) refuse("{} is given twice", key.str());
  }

  Design design =
      reading("base", [&] { return named(given.contains("base") ? word_of(*given["base"]) : "standard"); });
  design.rename(plain_name(name));
  for (const std::string_view key : keys) {
    if (given.contains(key)) reading(key, [&] { set(design, key, *given[key], folder); });
  }
  design.shape.operators |= 1U << static_cast<unsigned>(hw::Operator::bit_or);  // it also moves data
  if (design.shape.flit_bits != 0) derive(design.shape);
  if (const std::string fault = rtl_fault(design.shape); !fault.empty()) refuse("{}", fault);
  if (const std::string fault = custom_fault(design); !fault.empty()) refuse("{}", fault);
  if (hw::find_configuration(design.shape.name) != nullptr && !is_named(design))
    design.rename(fmt::format("{}-changed", design.shape.name));
  return design;
}

toml::table parse(const std::string& document) {
  try {
    return parse_toml(document);
  } catch (const toml::parse_error& error) {
    refuse("line {}: {}. A configuration is TOML, with words in quotes: operators = [\"sum\"]",
           error.source().begin.line, error.description());
  }
}

Design from_file(const fs::path& file) {
  if (fs::file_size(file) > most_bytes) refuse("a configuration has at most {} bytes", most_bytes);
  const toml::table table = parse(sim::read_text(file, "switch.configuration", most_bytes));
  if (table.empty()) refuse("is empty; the least that a configuration says is format = {}", format);
  return from_table(table, file.stem(), file.parent_path());
}

std::vector<std::string> assignments(const Design& design) {
  const hw::Configuration& shape = design.shape;
  std::vector<std::string> all{fmt::format("format = {}", format), fmt::format("name = \"{}\"", shape.name)};
  for (const Parameter& parameter : parameters())
    all.push_back(fmt::format("{} = {}", parameter.name, shape.*parameter.member));
  all.push_back("operators = " + list_of(shape.operators, hw::operator_names));
  all.push_back("types = " + list_of(shape.types, hw::element_type_names));
  if (!design.custom.empty()) all.push_back("custom_operators = " + list_of(design.custom));
  return all;
}

}  // namespace

Design read_design(std::string_view text, const fs::path& folder) {
  if (text.starts_with('{')) {
    if (text.size() > most_bytes) refuse("a configuration has at most {} bytes", most_bytes);
    return from_table(*parse(fmt::format("keys = {}", text))["keys"].as_table(), "", folder);
  }
  const fs::path file = folder / text;
  if (std::error_code ignored; hw::find_configuration(text) == nullptr && fs::is_regular_file(file, ignored))
    return reading(file.string(), [&] { return from_file(file); });
  try {
    return named(text);
  } catch (const std::invalid_argument& error) {
    refuse("{}, and is no file", error.what());
  }
}

std::string as_line(const Design& design) {
  return is_named(design) ? std::string(design.shape.name)
                          : fmt::format("{{ {} }}", fmt::join(assignments(design), ", "));
}

std::string as_file(const Design& design) {
  return fmt::format("{}\n", fmt::join(assignments(design), "\n"));
}

}  // namespace weir::design
