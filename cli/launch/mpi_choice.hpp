// Which MPI the ranks get, and what to tell a user whose program did not reach the simulated network.
#pragma once

#include "cli/launch/environment.hpp"
#include "cli/launch/job.hpp"

namespace weir::launch {

// `environment` comes from rank_environment().
void choose_mpi(Mpi mpi, Environment& environment);

std::string open_mpi_remedy();
std::string no_attachment_remedy(Mpi mpi);

}  // namespace weir::launch
