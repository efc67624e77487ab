// MPI's operators and datatypes in the switch's terms.
#pragma once

#include <variant>

#include "host-lib/choice.hpp"
#include "mpich-netmod/netmod/network.hpp"
#include "mpich-netmod/netmod/packed.hpp"

namespace weir::netmod {

// As it stands, that of a collective which only moves bytes.
struct Arithmetic {
  fi_datatype datatype = FI_UINT8;
  fi_op op = FI_NOOP;
  Packing packing = Packing::bytes;
};

// How the switch computes a reduction, or why it cannot.
std::variant<Arithmetic, host::Reason> find_arithmetic(const Network& network, MPI_Op op, MPI_Datatype type);

}  // namespace weir::netmod
