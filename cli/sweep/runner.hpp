// Runs points on this machine.
#pragma once

#include "cli/launch/signals.hpp"
#include "cli/sweep/folder.hpp"

namespace weir::sweep {

struct Limits {
  unsigned jobs = 0;                     // at once; 0 is one here, and any number on Slurm
  std::chrono::milliseconds timeout{0};  // of one run, in wall-clock time; 0 is none
};

// Returns once every point has been run, by this process or another, or `signals` has an interruption, or no
// more can be started.
void run_here(const Folder& folder, const std::vector<Point>& points, const Limits& limits,
              launch::Signals& signals);

// False, and says why, if Weir has been rebuilt or removed since this process began.
bool can_start_points();

// Returns early if a child ends or a signal comes.
void pause(launch::Signals& signals, std::chrono::milliseconds time);

}  // namespace weir::sweep
