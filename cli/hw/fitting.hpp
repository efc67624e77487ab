// Runs a recorded program again on smaller and smaller switches.
#pragma once

#include <vector>

#include "rtl-sim/design/design.hpp"

namespace weir::cli {

struct Alternative {
  std::string name;
  design::Design design;
  std::size_t switches = 0;
  double seconds = 0;     // simulated
  std::string objection;  // why it will not do, if so
};

// The first is the run's own switch. Each of the others is cut from the last one that will do: that offloads
// as many calls, and is slower than the first by at most the share `tolerance`.
std::vector<Alternative> fit_switches(const std::filesystem::path& results, double tolerance);

}  // namespace weir::cli
