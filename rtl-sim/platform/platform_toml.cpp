#include <algorithm>
#include <map>
#include <sstream>

#include "rtl-sim/platform/settings.hpp"
#include "rtl-sim/platform/toml_text.hpp"

namespace weir::platform {
namespace {

std::string text_of(const toml::node& node) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
  std::ostringstream text;
  node.visit([&](const auto& value) { text << value; });
  return text.str();
}

void gather(const toml::table& table, const std::string& prefix, const std::filesystem::path& file,
            std::multimap<unsigned, Setting>& by_line) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    const unsigned line = node.source().begin.line;
    if (node.is_table() && !(node.as_table()->is_inline() && key == "switch.configuration")) {
      if (std::ranges::count(prefix, '.') > 1)
        refuse("{}:{}: {} is nested too deeply for a platform", file.string(), line, key);
      gather(*node.as_table(), key + ".", file, by_line);
      continue;
    }
    by_line.emplace(
        line, Setting{key, text_of(node), fmt::format("{}:{}", file.string(), line), file.parent_path()});
  }
}

toml::table parse(const std::string& document, const std::filesystem::path& file) {
  try {
    return reading(file.string(), [&] { return parse_toml(document); });
  } catch (const toml::parse_error& error) {
    refuse(
        "{}:{}: {}. A platform file is TOML in UTF-8, with words and quantities in quotes: latency = "
        "\"100ns\"",
        file.string(), error.source().begin.line, error.description());
  }
}

}  // namespace

Settings read_toml(const std::string& document, const std::filesystem::path& file) {
  std::multimap<unsigned, Setting> by_line;
  gather(parse(document, file), "", file, by_line);
  Settings settings;
  for (const auto& [line, setting] : by_line) settings.push_back(setting);
  return settings;
}

}  // namespace weir::platform
