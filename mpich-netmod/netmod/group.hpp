// A communicator's membership of a collective group. It leaves the group when it is destroyed.
#pragma once

#include "mpich-netmod/netmod/mpich.hpp"
#include "mpich-netmod/netmod/network.hpp"

namespace weir::netmod {

class Group {
 public:
  // `number` is 0 for the communicator's own group, and n for that of its n-th persistent collective.
  Group(const Network& network, MPI_Comm comm, std::uint32_t number);

  [[nodiscard]] fi_addr_t address() const { return fi_mc_addr(membership_.get()); }

 private:
  Owned<fid_av_set> members_;
  Owned<fid_mc> membership_;
};

}  // namespace weir::netmod
