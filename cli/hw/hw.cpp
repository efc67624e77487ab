#include "cli/hw/hw.hpp"

#include <array>

#include "cli/hw/area.hpp"
#include "cli/hw/export.hpp"
#include "cli/hw/show.hpp"
#include "cli/hw/tailor.hpp"

namespace weir::cli {

std::span<const Verb> hw_verbs() {
  static constexpr std::array verbs{
      Verb{"area", "Estimates what a switch takes of an FPGA", declare_area},
      Verb{"tailor", "Finds the smallest switch that offloads what a run did", declare_tailor},
      Verb{"show", "Prints a switch configuration as a file to edit", declare_show},
      Verb{"export", "Writes a folder with the RTL for a board, and its tests", declare_export},
  };
  return verbs;
}

void add_design_argument(Command& command, design::Design& design) {
  design = design::read_design("standard");
  command.option("CONFIG", "NAME|FILE",
                 "A switch configuration: standard (default), full, tiny or a TOML file",
                 [&](const std::string& text) { design = design::read_design(text); });
}

}  // namespace weir::cli
