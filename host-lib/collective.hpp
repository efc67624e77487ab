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

inline constexpr int collective_count = static_cast<int>(Collective::neighbor_alltoallw) + 1;

// The collective whose algorithms it shares: allgather for allgatherv, reduce_scatter for
// reduce_scatter_block, alltoallv for alltoallw, and otherwise itself.
constexpr Collective family_of(Collective collective) {
  if (collective == Collective::allgatherv) return Collective::allgather;
  if (collective == Collective::reduce_scatter_block) return Collective::reduce_scatter;
  return collective == Collective::alltoallw ? Collective::alltoallv : collective;
}

// Whether no member knows the lengths of all blocks.
constexpr bool has_private_lengths(Collective collective) {
  return collective == Collective::gatherv || collective == Collective::scatterv ||
         collective >= Collective::alltoallv;
}

constexpr bool is_scan(Collective collective) {
  return collective == Collective::scan || collective == Collective::exscan;
}

// Whether it moves a block for each member, where the others work on one vector.
constexpr bool has_blocks(Collective collective) {
  return collective > Collective::allreduce && !is_scan(collective);
}

// Whether it has an operator.
bool reduces(Collective collective);

// Whether a switch can run it, given suitable arguments.
bool has_tree(Collective collective);

}  // namespace weir::host
