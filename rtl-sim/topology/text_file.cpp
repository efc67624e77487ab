#include "rtl-sim/topology/text_file.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace weir::sim {
namespace {

constexpr std::string_view blanks = " \t\f\v";

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::size_t start = line.find_first_not_of(blanks); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(blanks, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(blanks, end);
  }
  return words;
}

}  // namespace

bool Line::starts_with(std::string_view keyword) const {
  return std::ranges::equal(words.front(), keyword, {},
                            [](unsigned char each) { return std::tolower(each); });
}

bool Line::is_header(std::string_view format) const {
  if (!starts_with(format)) return false;
  if (words.size() != 2 || words[1] != "1")
    fail(fmt::format("this Weir reads only version 1: '{} 1'", format));
  return true;
}

unsigned Line::whole_number(std::size_t word, std::string_view meaning) const {
  const std::string_view text = words.at(word);
  unsigned value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc::result_out_of_range)
    fail(fmt::format("{} is too large for {}", quote(text), meaning));
  if (end != text.end()) fail(fmt::format("expected {} (a whole number), not {}", meaning, quote(text)));
  return value;
}

std::string_view take_line(std::string_view& rest) {
  const auto ends_line = [](char each) { return each == '\r' || each == '\n'; };
  const std::string_view line(rest.begin(), std::ranges::find_if(rest, ends_line));
  rest.remove_prefix(line.size());
  if (rest.starts_with('\r')) rest.remove_prefix(1);
  if (rest.starts_with('\n')) rest.remove_prefix(1);
  return line.substr(0, line.find('#'));
}

void for_each_line(const std::string& path, std::string_view key,
                   const std::function<void(const Line&)>& visit) {
  const std::string text = read_text(path, key, max_text_file_bytes);
  std::string_view rest = text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const Line line{path, number, words_of(take_line(rest))};
    if (!line.words.empty()) visit(line);
  }
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 40;
  const auto continues_character = [](unsigned char each) { return each >> 6 == 2; };
  std::size_t length = std::min(word.size(), longest);
  while (length > 0 && length < word.size() && continues_character(word[length])) --length;
  std::string shown;
  for (const char each : word.substr(0, length))
    shown += std::iscntrl(static_cast<unsigned char>(each)) != 0 ? fmt::format("\\x{:02x}", int{each})
                                                                 : std::string{each};
  return fmt::format("'{}{}'", shown, length < word.size() ? "..." : "");
}

}  // namespace weir::sim
