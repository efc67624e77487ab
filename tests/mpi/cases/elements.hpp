// MPI's datatypes, each with random values and a plain reference for its operators.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <random>
#include <vector>

namespace weir::test {

using Random = std::mt19937_64;

struct Element {
  const char* name;
  MPI_Datatype type;
  std::size_t extent;
  std::vector<MPI_Op> ops;

  // Neither touches padding. Values are such that no result depends on the order of a reduction.
  void (*generate)(Random& random, std::byte* value);
  void (*combine)(MPI_Op op, std::byte* into, const std::byte* other);
};

// All that some switch computes, beginning with MPI_INT.
const std::vector<Element>& switch_elements();

// Some that none does.
const std::vector<Element>& host_elements();

}  // namespace weir::test
