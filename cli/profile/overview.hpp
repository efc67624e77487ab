// The few figures of a profile that go into the run's summary.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "driver/abi/units.hpp"

namespace weir::profile {

struct Split {
  double waiting_seconds = 0, transfer_seconds = 0;
};

struct Overview {
  std::optional<Picoseconds> if_collectives_free;  // the run's time; none unless the program used MPI
  std::map<std::string, Split> by_kind;            // of the average rank
};

}  // namespace weir::profile
