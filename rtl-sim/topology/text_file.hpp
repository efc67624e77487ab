// The lines of a graph, placement or flow file.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rtl-sim/platform/file_text.hpp"
#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {

inline constexpr std::size_t max_text_file_bytes = 16 << 20;

// A line that has words. `#` starts a comment.
struct Line {
  std::string_view path;
  std::size_t number;
  std::vector<std::string_view> words;

  [[noreturn]] void fail(const std::string& cause) const { reject("{}:{}: {}", path, number, cause); }

  // In any letter case.
  [[nodiscard]] bool starts_with(std::string_view keyword) const;

  // Whether this is the line `FORMAT 1`. Fails if it names another version.
  [[nodiscard]] bool is_header(std::string_view format) const;

  // `meaning` says what the word stands for, should it be no whole number.
  [[nodiscard]] unsigned whole_number(std::size_t word, std::string_view meaning) const;
};

// Removes the first line from `rest`, and returns it without its comment and its ending.
std::string_view take_line(std::string_view& rest);

void for_each_line(const std::string& path, std::string_view key,
                   const std::function<void(const Line&)>& visit);

// Cut short, with control characters made visible, and in quotes.
std::string quote(std::string_view word);

}  // namespace weir::sim
