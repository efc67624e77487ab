// Usage: weir-formats FORMATS CONFIGURATIONS BOARD OUT. Writes OUT/hw/formats.hpp and a folder for each
// configuration.
#include <fmt/format.h>
#include <fmt/os.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "hw/formats/board.hpp"

namespace {

// A file that would not change keeps its date, or every switch would be Verilated again.
void write(const std::filesystem::path& path, const std::string& body) {
  const std::string text = "// Generated from hw/formats/. Do not edit.\n" + body;
  std::ostringstream earlier;
  earlier << std::ifstream(path).rdbuf();
  if (earlier.str() == text) return;
  std::filesystem::create_directories(path.parent_path());
  fmt::output_file(path.string()).print("{}", text);
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace weir::formats;
  if (argc != 5) throw std::runtime_error("expected FORMATS CONFIGURATIONS BOARD OUT");
  const Description description = read_description(argv[1], argv[2]);
  const std::filesystem::path out = argv[4];
  write(out / "hw/formats.hpp", cpp_types(description));
  write(out / "hw/leaf_values.hpp", cpp_leaf_values(description));
  write(out / "weir_board_pkg.sv", systemverilog_board_package(read_board(argv[3])));
  // For the switches that `weir` generates later, which must agree with its own C++.
  std::filesystem::copy_file(argv[1], out / "formats.toml",
                             std::filesystem::copy_options::overwrite_existing);
  for (const Configuration& configuration : description.configurations) {
    write(out / configuration.name / "packing.hpp", cpp_packing(description, configuration));
    write(out / configuration.name / "weir_pkg.sv", systemverilog_package(description, configuration));
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "weir-formats: {}\n", error.what());
  return 1;
}
