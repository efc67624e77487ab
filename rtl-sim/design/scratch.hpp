// A temporary folder, which goes away with all that is in it.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace weir::design {

class Scratch {
 public:
  Scratch() {
    std::string name = absolute(std::filesystem::temp_directory_path()) / "weir-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
    path_ = name;
  }

  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace weir::design
