// How each point ended, and what its run found.
#pragma once

#include "cli/sweep/folder.hpp"
#include "cli/sweep/table.hpp"

namespace weir::sweep {

struct Outcome {
  int exit_status = 0;
  std::string error;
};

// From now on the point counts as run.
void record(const Folder& folder, const Point& point, const Outcome& outcome);

// Nothing if the point is still to run, which it is again if its results have been deleted or damaged.
std::optional<Outcome> outcome_of(const Folder& folder, const Point& point);

// One line, from the run's summary or else from the end of its stderr.
std::string cause_of_failure(const Folder& folder, const Point& point);

// Of the points that have run. One that failed has a row with no figures.
Table collect(const Folder& folder);

std::string json_text(const Table& table, bool is_complete);

}  // namespace weir::sweep
