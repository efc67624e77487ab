// calls.c, compiled for one simulator.
#pragma once

#include "bench/peers/workbench.hpp"

namespace weir::speed {

struct Workload {
  std::string operation;
  unsigned bytes = 0, ranks = 0;
};

struct MpiRun : Usage {
  double simulated_seconds = 0;  // of the slowest rank's calls
};

class MpiProgram {
 public:
  MpiProgram(const Workbench& bench, const std::string& compiler);
  // By the mpicc beside the `weir` that is measured.
  explicit MpiProgram(const Workbench& bench);

  // `launcher` lacks only the ranks and the program. Throws unless every rank checked every call.
  MpiRun run(Command launcher, const Workload& workload, std::uint64_t calls) const;

 private:
  const Workbench& bench_;
  std::string binary_;
};

}  // namespace weir::speed
