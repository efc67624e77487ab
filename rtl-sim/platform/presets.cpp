#include "rtl-sim/platform/presets.hpp"

namespace weir::platform {

const std::vector<Preset>& presets() {
  static const std::vector<Preset> table{
      {"default", "A 100 Gb/s fat tree of 16-port switches", {}},
      {"oversubscribed",
       "A fat tree with three hosts to each uplink of a leaf",
       {"topology.oversubscription=3"}},
      {"torus-2d",
       "A 2-D torus with a switch at each host",
       {"topology.kind=torus", "topology.dimensions=2"}},
      {"torus-3d",
       "A 3-D torus with a switch at each host",
       {"topology.kind=torus", "topology.dimensions=3"}},
      {"dragonfly", "Fully connected groups of switches", {"topology.kind=dragonfly"}},
      {"full", "A fat tree of 8-port switches that have every operator", {"switch.configuration=full"}},
      {"tiny", "A fat tree of 4-port switches, whose tables are easy to fill", {"switch.configuration=tiny"}},
  };
  return table;
}

}  // namespace weir::platform
