// Another MPI library, loaded into this process for its MPI_Reduce_local.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "hw/configuration.hpp"

namespace weir::bench {

// An int in MPICH and a pointer in Open MPI. A register carries either.
using Handle = std::uintptr_t;

struct PeerReduction {
  int operator()(const std::byte* in, std::byte* in_out, int count) const {
    return reduce_local(in, in_out, count, type, op);
  }

  int (*reduce_local)(const void*, void*, int, Handle, Handle);
  Handle type;
  Handle op;
};

class Peer {
 public:
  // Starts Open MPI, or a library with MPICH's binary interface, as a single process with no network.
  explicit Peer(const std::string& path);
  Peer(const Peer&) = delete;
  ~Peer();

  // Empty if MPI does not define the operation.
  std::optional<PeerReduction> find(hw::Operator op, hw::ElementType type) const;

  const std::string& name() const { return name_; }

 private:
  template <typename Symbol>
  Symbol* symbol(const std::string& name) const;

  std::string path_;
  void* library_;
  bool is_open_mpi_;
  std::string name_;
};

}  // namespace weir::bench
