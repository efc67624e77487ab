// Times a collective from a common start to its last member's finish, and validates it.
#pragma once

#include <mpi.h>

#include <chrono>

#include "bench/plan.hpp"

namespace weir::bench {

struct Trial {
  std::uint64_t size;
  bool takes_part;                   // the other ranks sleep through it
  std::chrono::nanoseconds sleep{};  // between the start of a non-blocking form and the wait for it
};

// The ranks agree by point-to-point messages, so that no verdict depends on a collective. Those messages
// would disturb a collective that is still running, so each call lies in a quiet period: ranks sleep until it
// begins and, once they have finished, until it ends.
class Stopwatch {
 public:
  // `communicator` may be MPI_COMM_NULL on a rank that never takes part.
  Stopwatch(const Plan& plan, MPI_Comm communicator) : plan_(plan), communicator_(communicator) {}

  // Warms up, then measures. All ranks of the world call it together. Throws if a result is wrong.
  Timing measure(const Trial& trial, unsigned iterations);

 private:
  Timing undisturbed(const Trial& trial);
  Timing once(const Trial& trial, std::chrono::nanoseconds start, std::chrono::nanoseconds end, bool& fitted);

  Plan plan_;
  MPI_Comm communicator_;
  std::uint64_t round_ = 0;
};

}  // namespace weir::bench
