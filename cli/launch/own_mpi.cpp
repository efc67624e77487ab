#include "cli/launch/own_mpi.hpp"

#include <array>

namespace weir::launch {
namespace {

// The libraries' own shared memory would bypass the simulation, so each rank is told that it is alone.
constexpr std::array<std::pair<const char*, const char*>, 10> settings{{
    {"MPIR_CVAR_CH4_NETMOD", "ofi"},
    {"MPIR_CVAR_NOLOCAL", "1"},
    {"OMPI_MCA_pml", "cm"},
    {"OMPI_MCA_mtl", "ofi"},
    {"OMPI_MCA_mtl_ofi_provider_include", "weir"},
    {"OMPI_MCA_btl", "self"},
    {"OMPI_MCA_osc", "^ucx,rdma"},  // with no atomics, rdma crashes where this gives MPI_ERR_WIN
    {"OMPI_MCA_coll", "^han,hcoll,ucc"},
    {"OMPI_MCA_mpi_event_tick_rate",
     "0"},  // its timer runs on the real clock, and would read the simulated one
    {"PMIX_MCA_gds", "hash"},
}};

}  // namespace

void point_own_mpi_at_provider(Environment& environment) {
  for (const auto& [name, value] : settings) environment.try_emplace(name, value);
  // Found by its bare name beside the driver, because LD_PRELOAD cannot hold a path with a space.
  environment["LD_PRELOAD"] += ":libweir-pmix.so";
}

}  // namespace weir::launch
