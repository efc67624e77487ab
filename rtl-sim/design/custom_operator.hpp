// An operator of a user's own: a folder NAME with NAME.sv and its twin NAME.cpp. docs/operators.md has the
// rules.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace weir::design {

struct CustomOperator {
  std::string name;
  std::filesystem::path folder;  // absolute
  unsigned bits, latency;        // of one lane, as the module states them

  [[nodiscard]] std::filesystem::path module_file() const { return folder / (name + ".sv"); }
  [[nodiscard]] std::filesystem::path twin_file() const { return folder / (name + ".cpp"); }
  bool operator==(const CustomOperator&) const = default;
};

// Of those that come with Weir.
std::vector<std::string> shipped_operators();

// `text` is one of those names, or a folder relative to `base`. Throws std::invalid_argument.
CustomOperator read_operator(std::string_view text, const std::filesystem::path& base = {});

// What read_operator() takes again, from anywhere.
std::string as_word(const CustomOperator& custom);

// The twin's file, and all that it includes in quotes, directly or not.
std::set<std::filesystem::path> twin_sources(const CustomOperator& custom);

// The twin as a shared library, which is compiled into the cache when it is first needed. Throws if it does
// not compile, or if its lane is not the module's.
std::filesystem::path twin_library(const CustomOperator& custom);

}  // namespace weir::design
