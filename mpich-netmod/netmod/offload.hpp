// One collective in the switches.
#pragma once

#include "mpich-netmod/netmod/arithmetic.hpp"
#include "mpich-netmod/netmod/group.hpp"

namespace weir::netmod {

struct Offload {
  const host::Problem& problem;
  const Arithmetic& arithmetic;
  fi_addr_t root;
  const std::byte* gives;
  std::byte* takes;

  // Gives 0 if a completion will come, or else the error that it would have had.
  int post(const Network& network, const Group& group, int members, Listener& listener) const;
};

}  // namespace weir::netmod
