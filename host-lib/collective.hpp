// The collectives that a program can call.
#pragma once

#include <cstdint>

namespace weir::host {

enum class Collective : std::uint8_t {
  barrier,
  bcast,
  reduce,
  allreduce,
  gather,
  gatherv,
  scatter,
  scatterv,
  allgather,
  allgatherv,
  reduce_scatter_block,
  reduce_scatter,
  scan,
  exscan,
  alltoall,
  alltoallv,
  alltoallw,
  neighbor_allgather,
  neighbor_allgatherv,
  neighbor_alltoall,
  neighbor_alltoallv,
  neighbor_alltoallw,
};

// As a run's summary has it: "allreduce".
const char* name_of(Collective collective);

// Whether it has an operator.
bool reduces(Collective collective);

// Whether a switch can run it, given suitable arguments.
bool has_tree(Collective collective);

}  // namespace weir::host
