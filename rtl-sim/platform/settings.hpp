// What a platform file, a preset or the command line says, before any of it is interpreted.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weir::platform {

// Of platform files and of a platform in JSON.
inline constexpr unsigned format = 1;

struct Setting {
  std::string key, text;
  std::string origin;            // for errors: "big.toml:7"
  std::filesystem::path folder;  // that a file's name is relative to
};

using Settings = std::vector<Setting>;

// Both give every value of the document under its dotted name, `format` and `preset` included.
Settings read_toml(const std::string& document, const std::filesystem::path& file);
Settings read_json(const std::string& document, const std::filesystem::path& file);

}  // namespace weir::platform
