// What an exported folder holds.
#pragma once

#include <map>

#include "driver/abi/units.hpp"
#include "rtl-sim/design/design.hpp"

namespace weir::cli {

// Texts by their paths in the folder.
using Files = std::map<std::string, std::string>;

// Every export has this file, and no other folder is likely to.
inline constexpr const char* export_mark = "rtl/weir_board_pkg.sv";

struct ExportFacts {
  design::Design design;
  Picoseconds cycle;
  std::string run;  // in words: where the vectors come from
  Files vectors;
};

Files export_files(const ExportFacts& facts);

}  // namespace weir::cli
