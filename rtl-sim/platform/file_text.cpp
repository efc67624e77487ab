#include "rtl-sim/platform/file_text.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "rtl-sim/platform/words.hpp"

namespace weir::sim {
namespace {

void normalise(std::string& text) {
  constexpr std::string_view byte_order_mark = "\ufeff", no_break_space = "\u00a0";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  for (std::size_t at = 0; (at = text.find(no_break_space, at)) != text.npos;)
    text.replace(at, no_break_space.size(), no_break_space.size(), ' ');
  for (std::size_t at = 0; (at = text.find('\r', at)) != text.npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
}

}  // namespace

// A pipe has no size, so its length is found by reading.
std::string read_text(const std::string& path, std::string_view key, std::size_t most_bytes) {
  const auto check_size = [&](std::size_t bytes) {
    if (bytes > most_bytes) refuse("{}: {} is larger than the limit of {} MiB", key, path, most_bytes >> 20);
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
      refuse("{}: {} is not plain text, or is UTF-16 (\"Unicode\"); save it as UTF-8", key, path);
    text += piece;
  }
  if (!file.eof()) refuse("{}: cannot read {}: {}", key, path, std::strerror(errno));
  normalise(text);
  return text;
}

}  // namespace weir::sim
