// A file that takes its name only when it is whole, so that it never replaces an earlier one with a part.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace weir::profile {

// Its members throw std::system_error.
class PartialFile {
 public:
  explicit PartialFile(std::filesystem::path name);
  ~PartialFile();
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;

  // Where it is until it is kept.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void write(std::string_view bytes);
  void keep();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path name_, path_;
  std::FILE* file_;
};

}  // namespace weir::profile
