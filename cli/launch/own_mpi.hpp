// What leads a stock MPICH or Open MPI to the provider `weir`, under `--mpi own`.
#pragma once

#include "cli/launch/environment.hpp"

namespace weir::launch {

// A variable that the user has set is left alone.
void point_own_mpi_at_provider(Environment& environment);

}  // namespace weir::launch
