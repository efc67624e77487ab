// How the benchmark's ranks pool what they saw: by point-to-point messages, so that no verdict depends on a
// collective.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <vector>

namespace weir::bench {

struct Findings {
  std::vector<std::int64_t> largest;  // equally many on all ranks
  std::uint64_t parity = 0;
};

// Gives every member the largest of each value, and the exclusive or of the parities.
Findings agree(Findings own, MPI_Comm communicator);

}  // namespace weir::bench
