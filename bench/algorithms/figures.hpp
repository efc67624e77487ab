// Each prints its points as they come, and then its figures.
#pragma once

#include "bench/algorithms/races.hpp"

namespace weir::race {

void host_against_mpich(const Grid& grid);
void choice_against_best(const Grid& grid);
void switch_against_hosts(const Grid& grid);
void start_cost(const Grid& grid);

}  // namespace weir::race
