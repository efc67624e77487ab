// Each prints its points as they come, and then its figures.
#pragma once

#include "bench/algorithms/races.hpp"

namespace weir::race {

void host_against_mpich(const Grids& grids);
void choice_against_best(const Grids& grids);
void switch_against_hosts(const Grids& grids);
void start_cost(const Grids& grids);

}  // namespace weir::race
