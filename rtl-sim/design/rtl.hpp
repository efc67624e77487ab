// The SystemVerilog of a design.
#pragma once

#include <vector>

#include "hw/formats/description.hpp"
#include "rtl-sim/design/design.hpp"

namespace weir::design {

// hw/formats/formats.toml as this Weir was built with it, and a shape as the generator takes it.
const formats::Description& description();
formats::Configuration described(const hw::Configuration& shape);
formats::Configuration with_custom(const Design& design);

// Of the longest header.
unsigned header_bits(const hw::Configuration& shape);

// The text of weir_pkg.sv, which comes first.
std::string package_text(const Design& design);

// All other files, in compile order. The top module is weir_switch.
std::vector<std::filesystem::path> rtl_files(const Design& design);

// Writes weir_pkg.sv and its C++ counterpart, packing.hpp. Returns weir_pkg.sv and then rtl_files().
std::vector<std::filesystem::path> generate(const Design& design, const std::filesystem::path& folder);

}  // namespace weir::design
