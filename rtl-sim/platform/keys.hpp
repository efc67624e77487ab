// The keys of a platform. Parsing, JSON and `weir info` all derive from this one table.
#pragma once

#include <filesystem>
#include <functional>
#include <variant>

#include "rtl-sim/platform/platform.hpp"

namespace weir::platform {

using Value = std::variant<std::uint64_t, double, std::string>;

// How one member of Platform is read from text and shown.
struct Field {
  std::string unit;
  std::string valid;  // its range or its choices

  // A file's name is relative to `folder`.
  std::function<void(Platform&, std::string_view text, const std::filesystem::path& folder)> set;
  std::function<Value(const Platform&)> get;
};

// A limit that depends on other keys.
struct Rule {
  std::string_view text;
  std::string (*fault)(const Platform&, const Value&) = nullptr;  // empty if the value is within it
};

// A key's default is its member's value in Platform{}.
struct Key {
  std::string_view name;
  Field field;
  std::string_view source;  // of the default
  std::string_view meaning;
  Rule rule;

  [[nodiscard]] std::string text(const Platform& platform) const;
  [[nodiscard]] std::string valid() const;
};

const std::vector<Key>& keys();

// Refuses an unknown key.
const Key& find_key(std::string_view name);

}  // namespace weir::platform
