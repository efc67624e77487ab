// Runs points as a Slurm job array, whose tasks share the sweep's folder.
#pragma once

#include "cli/sweep/runner.hpp"

namespace weir::sweep {

struct SlurmOptions {
  unsigned tasks = 1000;  // Slurm's default MaxArraySize allows no more
  Arguments sbatch;
};

// "ID:TASKS:TASK": task t of T has the points t, t + T, ...
struct Task {
  std::string id;
  std::size_t tasks, number;

  static Task parse(const std::string& text);
  [[nodiscard]] std::vector<Point> points(const Grid& grid) const;
};

// Waits for the tasks of an earlier start, submits what is still to run, and waits for that. An interruption
// other than SIGHUP cancels them all.
void run_on_slurm(const Folder& folder, const SlurmOptions& options, const Limits& limits,
                  launch::Signals& signals);

}  // namespace weir::sweep
