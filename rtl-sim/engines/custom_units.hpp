// What the fast engine needs of a switch's custom operators.
#pragma once

#include <vector>

#include "host-lib/kernels/twin.hpp"

namespace weir::sim {

struct CustomUnit {
  host::Twin twin;
  unsigned latency;
};

// In the order of the configuration.
using CustomUnits = std::vector<CustomUnit>;

}  // namespace weir::sim
