#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace weir::test {

namespace fs = std::filesystem;

std::string bin(const std::string& name) { return WEIR_BUILD_DIR "/bin/" + name; }
std::string lib(const std::string& name) { return WEIR_BUILD_DIR "/lib/" + name; }
std::string test_bin(const std::string& name) { return WEIR_BUILD_DIR "/tests/bin/" + name; }
std::string source(const std::string& name) { return WEIR_SOURCE_DIR "/" + name; }

std::string read_file(const fs::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::system_error(errno, std::generic_category(), file);
  std::ostringstream text;
  text << stream.rdbuf();
  return text.str();
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "weir-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, const std::string& text) const {
  const fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << text << std::flush)) throw std::system_error(errno, std::generic_category(), file);
  return file;
}

}  // namespace weir::test
