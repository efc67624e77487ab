#include "rtl-sim/platform/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace weir {
namespace {

std::string plain(std::string_view word) {
  std::string text = lower_case(trimmed(word));
  std::ranges::replace(text, '_', '-');
  return text;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 7> spaces{" ", "\t", "\r", "\n", "\u00a0", "\u2009", "\u202f"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string listed(const Words& words) { return fmt::to_string(fmt::join(words, ", ")); }

std::string_view nearest(std::string_view word, const Words& choices) {
  const std::string typed = plain(word);
  std::string_view best;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string_view choice : choices) {
    // A key typed without its section is one slip away.
    const std::string whole = plain(choice);
    if (typed.size() >= whole.size() + least) continue;  // too long to be near, and slow to compare
    const std::size_t distance = whole.ends_with("." + typed) ? 1 : edit_distance(typed, whole);
    if (distance < least && distance < typed.size()) {
      least = distance;
      best = choice;
    }
  }
  return best;
}

std::string suggestion(std::string_view word, const Words& choices) {
  const std::string_view meant = nearest(word, choices);
  return meant.empty() ? "" : fmt::format(" (did you mean '{}'?)", meant);
}

std::size_t choose(std::string_view word, const Words& choices) {
  const auto found = std::ranges::find(choices, plain(word), plain);
  if (found == choices.end()) {
    refuse("'{}' is not one of {}{}", word, listed(choices), suggestion(word, choices));
  }
  return found - choices.begin();
}

}  // namespace weir
