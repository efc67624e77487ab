// The MPI call under test.
#pragma once

#include <mpi.h>

#include "bench/buffers.hpp"

namespace weir::bench {

class Call {
 public:
  Call(const Plan& plan, const Layout& layout, MPI_Comm communicator, Buffers& buffers);

  // The blocking form or, with a request, the non-blocking one. A pingpong goes there and back.
  void make(MPI_Request* request = nullptr) const;

 private:
  void pingpong() const;

  Kind kind_;
  MPI_Datatype type_;
  MPI_Op op_;
  MPI_Comm communicator_;
  int member_ = 0;
  int elements_, block_ = 0;
  std::vector<int> counts_, starts_;  // of uneven blocks
  std::vector<MPI_Datatype> types_;
  const void* given_;
  void* taken_;
};

}  // namespace weir::bench
