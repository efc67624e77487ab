#include "cli/sweep/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "rtl-sim/platform/words.hpp"

namespace weir::sweep {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Variable, key, values)

namespace {

constexpr int manifest_format = 1;
constexpr const char* weir_itself = "(weir)";

// Of its length and its first 256 MiB. Empty if it is no file.
std::string hash_of(const std::string& input) {
  const Path path = input == weir_itself ? Path("/proc/self/exe") : Path(input);
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string piece(1 << 20, '\0');
  std::uint64_t hash = std::filesystem::file_size(path);
  for (int pieces = 0; pieces < 256 && file.read(piece.data(), std::ssize(piece)).gcount() > 0; ++pieces) {
    hash = hash * 31 + std::hash<std::string_view>{}(std::string_view(piece).substr(0, file.gcount()));
  }
  return fmt::format("{:016x}", hash);
}

// Words that may name a file, alone or after an equals sign.
std::set<std::string> candidates(const Grid& grid) {
  std::set<std::string> words{weir_itself};
  for (const Point& point : grid.points()) {
    for (const std::string& word : grid.command_at(point, ""))
      words.insert({word, word.substr(word.rfind('=') + 1)});
  }
  return words;
}

void add_inputs(Manifest& manifest, const std::set<std::string>& known) {
  for (const std::string& word : candidates(manifest.grid)) {
    const std::string hash = known.contains(word) ? "" : hash_of(word);
    if (!hash.empty()) manifest.inputs.emplace(word, hash);
  }
}

Words keys_of(const Grid& grid) {
  Words keys;
  keys.reserve(grid.variables.size());
  for (const Variable& variable : grid.variables) keys.push_back(variable.key);
  return keys;
}

}  // namespace

Manifest Manifest::begin(const Grid& grid) {
  std::random_device random;
  Manifest manifest{fmt::format("{:08x}{:08x}", random(), random()), grid};
  add_inputs(manifest, {});
  return manifest;
}

Manifest Manifest::load(const Path& file) {
  try {
    const nlohmann::json all = nlohmann::json::parse(read_text(file));
    if (all.at("format") != manifest_format) {
      refuse("'{}' has format {}, and this Weir reads format {}", file.string(), all["format"].dump(),
             manifest_format);
    }
    return {all.at("id"), {all.at("vary"), all.at("command")}, all.at("inputs")};
  } catch (const nlohmann::json::exception& error) {
    refuse("'{}' does not describe a sweep: {}", file.string(), error.what());
  }
}

std::string Manifest::text() const {
  const nlohmann::json all{{"format", manifest_format},
                           {"id", id},
                           {"vary", grid.variables},
                           {"command", grid.command},
                           {"inputs", inputs}};
  try {
    return all.dump(2) + "\n";
  } catch (const nlohmann::json::type_error&) {
    refuse("a sweep's command and values must be UTF-8");
  }
}

void Manifest::extend(const Grid& asked) {
  if (asked.command != grid.command) refuse("its command is '{}'", fmt::join(grid.command, " "));
  if (keys_of(asked) != keys_of(grid)) refuse("it varies {}", listed(keys_of(grid)));
  // A file that an earlier run has made is no input.
  const std::set<std::string> known = candidates(grid);
  for (std::size_t i = 0; i < grid.variables.size(); ++i) {
    Variable& kept = grid.variables[i];
    const std::vector<std::string>& values = asked.variables[i].values;
    std::set<std::string> added(values.begin(), values.end());
    for (const std::string& value : kept.values) {
      if (added.erase(value) == 0) refuse("it also has {}={}", kept.key, value);
    }
    std::ranges::copy_if(values, std::back_inserter(kept.values),
                         [&](const std::string& value) { return added.contains(value); });
  }
  add_inputs(*this, known);
}

void Manifest::check_inputs() const {
  for (const auto& [input, hash] : inputs) {
    if (hash_of(input) != hash) {
      refuse("{} has changed since the sweep began", input == weir_itself ? "Weir" : "'" + input + "'");
    }
  }
}

void Manifest::accept_inputs() {
  for (auto& [input, hash] : inputs) hash = hash_of(input);
}

}  // namespace weir::sweep
