#include "rtl-sim/design/rtl.hpp"

#include <algorithm>
#include <sstream>

#include "rtl-sim/design/cache.hpp"
#include "rtl-sim/platform/folders.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::design {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_in(unsigned mask, std::span<const std::string_view> names) {
  std::vector<std::string> chosen;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if ((mask >> i & 1) != 0) chosen.emplace_back(names[i]);
  }
  return chosen;
}

}  // namespace

const formats::Description& description() {
  static const formats::Description read = formats::read_formats(data_folder() / "generated/formats.toml");
  return read;
}

formats::Configuration described(const hw::Configuration& shape) {
  formats::Configuration configuration{.name = "custom",
                                       .operators = names_in(shape.operators, hw::operator_names),
                                       .types = names_in(shape.types, hw::element_type_names)};
  for (const Parameter& parameter : parameters())
    configuration.parameters[std::string(parameter.name)] = static_cast<int>(shape.*parameter.member);
  configuration.derive();
  return configuration;
}

formats::Configuration with_custom(const Design& design) {
  formats::Configuration configuration = described(design.shape);
  for (const CustomOperator& custom : design.custom)
    configuration.custom.push_back({custom.name, custom.bits, custom.latency});
  return configuration;
}

unsigned header_bits(const hw::Configuration& shape) {
  const auto bits = [&](const char* type) { return description().width(type, described(shape)); };
  return bits("link_header") +
         std::max({bits("message_header"), bits("segment_header"), bits("rate_header")});
}

std::string package_text(const Design& design) {
  return formats::systemverilog_package(description(), with_custom(design));
}

std::vector<fs::path> rtl_files(const Design& design) {
  const fs::path folder = fs::canonical(data_folder() / "hw/rtl");
  std::vector<fs::path> files;
  for (const CustomOperator& custom : design.custom) files.push_back(custom.module_file());
  std::istringstream list(contents(folder / "sources.f"));
  for (std::string line; std::getline(list, line);) {
    if (!trimmed(line).empty()) files.push_back(folder / trimmed(line));
  }
  return files;
}

std::vector<fs::path> generate(const Design& design, const fs::path& folder) {
  write_file(folder / "packing.hpp", formats::cpp_packing(description(), with_custom(design)));
  write_file(folder / "weir_pkg.sv", package_text(design));
  std::vector<fs::path> files = rtl_files(design);
  files.insert(files.begin(), folder / "weir_pkg.sv");
  return files;
}

}  // namespace weir::design
