// Where the build's files are, and a place for a test's own.
#pragma once

#include <filesystem>
#include <string>

namespace weir::test {

// A file in bin/, lib/ or tests/bin/ of the build, or in the source tree. With no name, the folder.
std::string bin(const std::string& name = "");
std::string lib(const std::string& name = "");
std::string test_bin(const std::string& name = "");
std::string source(const std::string& name = "");

std::string read_file(const std::filesystem::path& file);

// Goes away with all that is in it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ / name; }

  // Makes a file, and the folders above it. Returns its path.
  std::string write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace weir::test
