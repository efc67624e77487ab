// Where a run's time went, and which modes of a comparison answer the question.
#pragma once

#include "cli/compare/statistics.hpp"
#include "cli/plot/chart.hpp"
#include "cli/report/results.hpp"

namespace weir::report {

// Seconds of the average rank. With `rest` they add up to the run's time.
struct Shares {
  explicit Shares(const Run& run);  // which has a profile

  double compute = 0, waiting = 0;
  double in_switches = 0, on_hosts = 0, messages = 0;  // transfer; the last is of all other calls
  double rest = 0;                                     // sleeps, noise, and after an early finish
};

// The mode to judge and the one to judge it by, whatever their order on the command line. Either is null if
// too few modes finished.
struct Contest {
  explicit Contest(const Results& results);

  const Run *subject = nullptr, *reference = nullptr;
};

std::optional<cli::Estimate> gain_of(const Run& run, const Run& over);

// What free collectives would gain the run. Infinite if it does nothing else.
std::optional<double> ceiling_of(const Run& run);

// A bar for each mode that has a profile. Several programs are each scaled to their own reference.
plot::BarChart split_chart(const std::vector<Results>& programs);

}  // namespace weir::report
