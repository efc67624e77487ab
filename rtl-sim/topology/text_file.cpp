#include "rtl-sim/topology/text_file.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace weir::sim {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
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

// A pipe has no size, so its length is found by reading.
std::string read_text(const std::string& path, std::string_view key, std::size_t most_bytes) {
  const auto check_size = [&](std::size_t bytes) {
    if (bytes > most_bytes) reject("{}: {} is larger than the limit of {} MiB", key, path, most_bytes >> 20);
  };
  std::error_code has_no_size;
  if (const auto size = std::filesystem::file_size(path, has_no_size); !has_no_size) check_size(size);

  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (file) {
    const std::string_view piece(block.data(), file.read(block.data(), block.size()).gcount());
    check_size(text.size() + piece.size());
    if (piece.find('\0') != std::string::npos)
      reject("{}: {} is not plain text; save it as UTF-8", key, path);
    text += piece;
  }
  if (!file.eof()) reject("{}: cannot read {}: {}", key, path, std::strerror(errno));
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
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
  return fmt::format("'{}{}'", word.substr(0, longest), word.size() > longest ? "..." : "");
}

}  // namespace weir::sim
