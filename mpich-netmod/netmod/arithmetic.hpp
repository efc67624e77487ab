// MPI's operators and datatypes in the terms of the switch and of the host's kernels.
#pragma once

#include "host-lib/choice.hpp"
#include "host-lib/problem.hpp"
#include "hw/configuration.hpp"
#include "mpich-netmod/netmod/custom_operator.hpp"
#include "mpich-netmod/netmod/network.hpp"
#include "mpich-netmod/netmod/packed.hpp"

namespace weir::netmod {

// As it stands, that of a collective which only moves bytes.
struct Arithmetic {
  MPI_Op mpi_op = MPI_OP_NULL;
  MPI_Datatype mpi_type = MPI_BYTE;
  Packing packing = Packing::bytes;
  host::Size element = 1, mpi_element = 1;  // as it travels, and by MPI's count
  bool commutes = true;

  std::optional<host::Reason> obstacle;  // that keeps the switch from computing it
  fi_datatype datatype = FI_UINT8;
  fi_op op = FI_NOOP;

  // With neither, MPICH computes it.
  std::optional<std::pair<hw::Operator, hw::ElementType>> kernel;
  const CustomOperator* custom = nullptr;

  // On packed operands, and charged. The result may be either of them.
  void reduce(const std::byte* left, const std::byte* right, std::byte* result, host::Size bytes) const;
};

Arithmetic find_arithmetic(const Network& network, MPI_Op op, MPI_Datatype type);

// What the datatype is, if it is one predefined number.
std::optional<hw::ElementType> scalar_of(MPI_Datatype type);

// Within a rank's memory, and charged.
void copy_bytes(const std::byte* from, std::byte* to, host::Size bytes);

}  // namespace weir::netmod
