// Lists of numbers, such as ranks, in short.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weir {

struct Range {
  std::int64_t first, last;

  [[nodiscard]] std::string text() const {
    return std::to_string(first) + (last > first ? "-" + std::to_string(last) : "");
  }
};

// The runs of consecutive numbers, in the order given.
template <class Numbers>
std::vector<Range> ranges_in(const Numbers& numbers) {
  std::vector<Range> ranges;
  for (const std::int64_t number : numbers) {
    if (ranges.empty() || ranges.back().last + 1 != number) ranges.push_back({number, number});
    ranges.back().last = number;
  }
  return ranges;
}

// "0-3,8,10".
template <class Numbers>
std::string as_ranges(const Numbers& numbers) {
  std::string text;
  for (const Range& range : ranges_in(numbers)) text += (text.empty() ? "" : ",") + range.text();
  return text;
}

}  // namespace weir
