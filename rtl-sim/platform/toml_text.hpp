// TOML that a user has written.
#pragma once

#include <toml++/toml.h>

#include <algorithm>

#include "rtl-sim/platform/words.hpp"

namespace weir {

// Throws toml::parse_error, or std::invalid_argument for a text that could overflow the stack: each dot of a
// key nests a table, and toml++ walks those by recursion.
inline toml::table parse_toml(const std::string& document) {
  constexpr std::ptrdiff_t most_dots = 10'000;
  if (std::ranges::count(document, '.') > most_dots) refuse("may have at most {} dots", most_dots);
  return toml::parse(document);
}

}  // namespace weir
