#include "rtl-sim/topology/text_file.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>

namespace weir::sim {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view blanks = " \t\f\v";

// The size is found by reading, as a pipe has none.
std::string read_text(const std::string& path, std::string_view key) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (file && text.size() <= max_text_file_bytes) {
    text.append(block.data(), file.read(block.data(), block.size()).gcount());
  }
  if (text.size() > max_text_file_bytes) {
    reject("{}: {} is larger than the limit of {} MiB", key, path, max_text_file_bytes >> 20);
  }
  if (!file.eof()) reject("{}: cannot read {}: {}", key, path, std::strerror(errno));
  if (text.find('\0') != std::string::npos) reject("{}: {} is not plain text; save it as UTF-8", key, path);
  return text;
}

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

void for_each_line(const std::string& path, std::string_view key,
                   const std::function<void(const Line&)>& visit) {
  const std::string text = read_text(path, key);
  std::string_view rest = text;
  if (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view whole = rest.substr(0, rest.find_first_of("\r\n"));
    const Line line{path, number, words_of(whole.substr(0, whole.find('#')))};
    if (!line.words.empty()) visit(line);
    rest.remove_prefix(whole.size());
    if (rest.starts_with('\r')) rest.remove_prefix(1);
    if (rest.starts_with('\n')) rest.remove_prefix(1);
  }
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 40;
  return fmt::format("'{}{}'", word.substr(0, longest), word.size() > longest ? "..." : "");
}

}  // namespace weir::sim
