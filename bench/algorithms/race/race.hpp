// The parts of weir-race, which times collectives under different rules in one run.
#pragma once

#include <string>
#include <vector>

#include "host-lib/planner.hpp"

namespace weir::race {

// One call on doubles, with rank 0 as the root.
struct Entrant {
  host::Collective collective;
  host::Size bytes;
  std::string rule;
  double predicted_seconds = 0;
};

// The job, as the model has it.
struct Job {
  host::Costs costs;
  int ranks;

  [[nodiscard]] host::Placement placement() const {
    return host::Placement::packed(ranks, costs.ranks_a_host);
  }
};

// `field` is a list such as "mpich,host". In it, "every:F:N" stands for the switches and for every
// algorithm, way of sharing and radix that the model expects to be within F times the best time on the hosts.
// Of more than N, each algorithm and way of sharing keeps its best radix, and the fastest others fill the
// rest.
std::vector<Entrant> entrants_for(const Job& job, const std::string& collectives, const std::string& sizes,
                                  const std::string& field);

// Times each from a common start to the last rank's finish. Rank 0 prints a line for each.
void time_all(const std::vector<Entrant>& entrants);

// Rank 0 prints the real CPU time of choosing and starting.
void measure_start(const Job& job);

}  // namespace weir::race
