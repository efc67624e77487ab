// Names as users type them, and errors that help with a wrong one.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

using Words = std::vector<std::string_view>;

// Bad input is a std::invalid_argument whose message is for the user.
template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(message, std::forward<Arguments>(arguments)...));
}

// Calls `read`, and names `place` in front of whatever it refuses.
template <class Read>
auto reading(std::string_view place, Read read) {
  try {
    return read();
  } catch (const std::invalid_argument& error) {
    refuse("{}: {}", place, error.what());
  }
}

// Without the spaces around it, no-break and thin ones included.
std::string_view trimmed(std::string_view text);

std::string lower_case(std::string_view text);

// "a, b, c".
std::string listed(const Words& words);

// The choice that `word` most resembles, or nothing if it is like none.
std::string_view nearest(std::string_view word, const Words& choices);

// " (did you mean 'x'?)", or nothing.
std::string suggestion(std::string_view word, const Words& choices);

// The index of `word` in `choices`, whatever its letter case and with '-' and '_' alike.
std::size_t choose(std::string_view word, const Words& choices);

}  // namespace weir
