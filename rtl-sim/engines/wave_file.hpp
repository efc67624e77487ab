#pragma once

#include <string>

#include "rtl-sim/engines/packet.hpp"

namespace weir::sim {

// A model that is built with tracing exports one of these as `weir_switch_waves`. Its next switch writes the
// file, which is whole once that switch is destroyed.
struct WaveFile {
  std::string path;
  Cycle first = 0, last = 0;
  Picoseconds cycle{};
};

}  // namespace weir::sim
