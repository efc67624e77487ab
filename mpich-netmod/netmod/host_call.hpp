// A call as MPICH's own algorithms get it.
//
// That is as the program made it, but for allgatherv. MPICH's ring cuts blocks into chunks by the extent of
// the rank's own datatype, so ranks that lay out one signature differently would disagree. It gets bytes
// instead.
#pragma once

#include "mpich-netmod/netmod/call.hpp"
#include "mpich-netmod/netmod/packed.hpp"

namespace weir::netmod {

class HostCall {
 public:
  explicit HostCall(const Call& call);
  HostCall(const HostCall&) = delete;
  HostCall& operator=(const HostCall&) = delete;

  [[nodiscard]] const weir_call* arguments() const { return &arguments_; }

  // After the algorithm has ended without error.
  void deliver() const { packed_.unpack(); }

 private:
  void gather_bytes(const Layout& gives, const Layout& takes);

  weir_call arguments_;
  std::vector<MPI_Aint> counts_, displacements_;
  Packed packed_;
};

}  // namespace weir::netmod
