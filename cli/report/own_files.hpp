// Tells the files that `weir report` wrote from the user's.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace weir::report {

inline constexpr const char* page_file = "report.html";

// Near the start of every file that `weir report` writes.
inline constexpr std::string_view signature = "<!-- Written by weir report -->";

inline bool is_own(const std::filesystem::path& file) {
  if (!is_regular_file(symlink_status(file))) return false;
  std::string start(64, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start.find(signature) != std::string::npos;
}

// For a folder whose results are about to be replaced.
inline void remove_page(const std::filesystem::path& folder) {
  if (is_own(folder / page_file)) std::filesystem::remove(folder / page_file);
}

}  // namespace weir::report
