// Where the data of one side of a call lies in the program's memory.
#pragma once

#include <cstddef>
#include <span>

#include "mpich-netmod/netmod/mpich.hpp"

namespace weir::netmod {

// A row of blocks. Where an array is empty, the blocks all have `count` or `type`, or lie end to end.
struct Layout {
  const void* buffer = nullptr;
  MPI_Aint count = 0;
  MPI_Datatype type = MPI_BYTE;
  int blocks = 1;
  std::span<const MPI_Aint> counts, displacements;
  std::span<const MPI_Datatype> types;

  [[nodiscard]] MPI_Aint count_in(int block) const { return counts.empty() ? count : counts[block]; }
  [[nodiscard]] std::size_t bytes() const;

  // One block alone. Uneven blocks need displacements.
  [[nodiscard]] Layout block(int index) const;

  // The rest is for layouts of one type.
  [[nodiscard]] MPI_Aint elements() const;

  // The same data as one block, if the blocks lie end to end; otherwise the layout as it is.
  [[nodiscard]] Layout merged() const;
};

}  // namespace weir::netmod
