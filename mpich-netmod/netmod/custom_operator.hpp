// The custom operators that the program has bound to an MPI_Op (docs/operators.md).
#pragma once

#include <deque>

#include "host-lib/kernels/twin.hpp"
#include "mpich-netmod/netmod/mpich.hpp"

namespace weir::netmod {

// The netmod keeps a reference to the two handles until MPI ends, so they never come to mean anything else.
struct CustomOperator {
  std::string name;
  unsigned place;  // in the run's list, which starts with those of the switch
  host::Twin twin;
  MPI_Op op = MPI_OP_NULL;
  MPI_Datatype partial = MPI_DATATYPE_NULL;

  // True if the datatype is that of the twin's values, and false if it is that of what the twin combines. Any
  // other is an error.
  [[nodiscard]] bool takes_as_values(MPI_Datatype type) const;
};

inline std::deque<CustomOperator> bound_operators;

// Null for any other operator.
const CustomOperator* find_custom(MPI_Op op);

// With its twin but no handles yet, from the run's list.
CustomOperator load_custom(const std::string& name);

void release_custom_operators();

}  // namespace weir::netmod
