#include "cli/report/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace weir::report {
namespace {

constexpr const char* dash = "–";

bool needs_no_quotes(unsigned char letter) {
  return std::isalnum(letter) != 0 || std::string_view("_-+=:,./@%").find(letter) != std::string_view::npos;
}

}  // namespace

std::string shown(double value, plot::Unit unit) {
  if (unit == plot::Unit::share) return percent(value);
  if (unit == plot::Unit::factor) return times(value);
  return std::isfinite(value) ? plot::with_unit(value, unit) : dash;
}

std::string percent(double share) {
  if (!std::isfinite(share)) return dash;
  if (share > 0 && share < 0.001) return "<0.1%";
  const bool is_near_an_end = (share > 0 && share < 0.0995) || (share > 0.99 && share < 0.9995);
  return fmt::format("{:.{}f}%", 100 * share, is_near_an_end ? 1 : 0);
}

std::string times(double factor) {
  if (!std::isfinite(factor)) return dash;
  return fmt::format("{:.{}f}×", factor,
                     std::abs(factor - 1) < 0.1 || factor < 0.1 ? 3
                     : factor < 10                              ? 2
                                                                : 1);
}

std::string as_fast(const cli::Estimate& gain, const std::string& other) {
  std::string text = times(gain.value) + " as fast" + (other.empty() ? "" : " as " + other);
  if (gain.interval)
    text += fmt::format(" (95% interval {} to {})", times(gain.interval->low), times(gain.interval->high));
  return text;
}

std::string count_of(double count) {
  if (!std::isfinite(count)) return dash;
  std::string digits = fmt::format("{:.0f}", count);
  for (std::size_t place = digits.size(); place > 3; place -= 3) digits.insert(place - 3, ",");
  return digits;
}

std::string count_of(double count, std::string_view thing) {
  return fmt::format("{} {}{}", count_of(count), thing, count == 1 ? "" : thing.ends_with("ch") ? "es" : "s");
}

std::string in_words(const std::vector<std::string>& things, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < things.size(); ++i) {
    if (i == most) return fmt::format("{} and {} more", text, things.size() - most);
    text += (i == 0 ? "" : i + 1 == things.size() ? " and " : ", ") + things[i];
  }
  return text;
}

std::size_t add_once(std::vector<std::string>& things, const std::string& thing) {
  const std::size_t place = std::ranges::find(things, thing) - things.begin();
  if (place == things.size()) things.push_back(thing);
  return place;
}

std::string shell_words(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    const bool is_plain = !word.empty() && std::ranges::all_of(word, needs_no_quotes);
    const char* const quote = is_plain ? "" : "'";
    line.append(line.empty() ? "" : " ").append(quote);
    for (const char letter : word) line += letter == '\'' ? R"('\'')" : std::string(1, letter);
    line += quote;
  }
  return line;
}

}  // namespace weir::report
