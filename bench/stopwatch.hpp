// Times a collective from a common start to its last member's finish, and validates it.
#pragma once

#include <mpi.h>

#include <chrono>
#include <optional>

#include "bench/plan.hpp"
#include "driver/abi/units.hpp"

namespace weir::bench {

struct Trial {
  std::uint64_t size;
  bool takes_part;                   // the other ranks sleep through it
  std::chrono::nanoseconds sleep{};  // between the start of a non-blocking form and the wait for it
};

// A message of the benchmark's own would disturb a call that is still running. So all calls of a trial follow
// a timetable that gives each a quiet period, and the ranks compare notes only after the last.
class Stopwatch {
 public:
  // All ranks of the world make one together. `communicator` is MPI_COMM_NULL on one that never takes part.
  Stopwatch(const Plan& plan, MPI_Comm communicator);

  // Warms up, then measures. All ranks of the world call it together. Throws if a result is wrong.
  Timing measure(const Trial& trial, unsigned iterations);

 private:
  struct Slot {
    Trial trial;
    bool is_timed;
    Picoseconds start, late{};  // the common start, and how long after it this rank arrives
  };
  struct Log;

  // Nothing if a call overran its quiet period, or a timed one paid for a set-up.
  std::optional<Timing> attempt(const Trial& trial, unsigned iterations);
  [[nodiscard]] Picoseconds quiet_period(std::uint64_t size) const;
  std::vector<Slot> timetable(const Trial& trial, unsigned iterations, Picoseconds& end) const;
  void take(const Slot& slot, Log& log);

  Plan plan_;
  MPI_Comm communicator_;
  Picoseconds agreed_;                                    // the last time that all ranks know
  double stretch_ = 1;                                    // of quiet periods, after overruns
  std::uint64_t largest_call_ = 0, largest_offload_ = 0;  // so far, which says what is already set up
  std::uint64_t round_ = 0;
};

}  // namespace weir::bench
