// Usage: weir-formats FORMATS CONFIGURATIONS OUT. Writes OUT/hw/formats.hpp and a folder for each
// configuration.
#include <fmt/format.h>
#include <fmt/os.h>

#include <filesystem>

#include "hw/formats/description.hpp"

namespace {

void write(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  fmt::output_file(path.string()).print("// Generated from hw/formats/. Do not edit.\n{}", text);
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace weir::formats;
  if (argc != 4) throw std::runtime_error("expected FORMATS CONFIGURATIONS OUT");
  const Description description = read_description(argv[1], argv[2]);
  const std::filesystem::path out = argv[3];
  write(out / "hw/formats.hpp", cpp_types(description));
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
