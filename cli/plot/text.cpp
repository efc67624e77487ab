#include "cli/plot/text.hpp"

#include <array>
#include <bit>

namespace weir::plot {
namespace {

// The bytes of the first character, or 0 if XML does not allow it.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return lead >= ' ' || lead == '\t' || lead == '\n' || lead == '\r' ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & 0x7fU >> length;
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool is_reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
  return code >= least[length] && code <= 0x10ffff && !is_reserved ? length : 0;
}

// Removes the first character, and returns it or what replaces it.
std::string_view take_character(std::string_view& text) {
  const std::size_t length = character_length(text);
  const std::string_view character = length == 0 ? "\uFFFD" : text.substr(0, length);
  text.remove_prefix(length == 0 ? 1 : length);
  return character;
}

double width_in_ems(std::string_view character) {
  if (character.size() > 2) return 1;
  const auto is_in = [&](std::string_view set) { return set.find(character) != std::string_view::npos; };
  if (is_in(" .,:;'!|()[]/-ijlfrtI")) return 0.36;
  if (is_in("mwMW%@")) return 0.95;
  return character[0] >= 'A' && character[0] <= 'Z' ? 0.72 : 0.6;
}

}  // namespace

std::string escaped(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array<std::string_view, special.size()> entities{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string safe;
  while (!text.empty()) {
    const std::string_view character = take_character(text);
    const std::size_t place = special.find(character);
    safe += place == std::string_view::npos ? character : entities.at(place);
  }
  return safe;
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) safe += take_character(text);
  return safe;
}

double text_width(std::string_view text, double size) {
  double width = 0;
  while (!text.empty()) width += size * width_in_ems(take_character(text));
  return width;
}

std::string shortened(std::string_view text, double size, double width) {
  if (text_width(text, size) <= width) return std::string(text);
  std::string kept;
  for (double left = width - size; !text.empty();) {
    const std::string_view character = take_character(text);
    left -= size * width_in_ems(character);
    if (left < 0) break;
    kept += character;
  }
  return kept + "…";
}

}  // namespace weir::plot
