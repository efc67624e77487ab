// Would offload pay, by how much, and why not more.
#pragma once

#include "cli/report/page.hpp"
#include "cli/report/results.hpp"

namespace weir::report {

// Modes that differ by a smaller share are called even.
inline constexpr double least_difference = 0.01;

// Of a comparison or a run.
Verdict verdict_on_program(const Results& results);

// Of any results whose exit status is not 0.
Verdict verdict_on_failure(const Results& results);

// What keeps the run from being faster, the largest first.
std::vector<Finding> obstacles(const Run& run);

std::vector<Finding> cautions(const Results& results);
Finding caution_on_mpich();
Finding caution_on_sharp();

}  // namespace weir::report
