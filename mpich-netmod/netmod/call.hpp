// One of the program's collectives, as this rank takes part in it.
#pragma once

#include <optional>
#include <vector>

#include "host-lib/collective.hpp"
#include "mpich-netmod/netmod/layout.hpp"

namespace weir::netmod {

// It keeps its own arrays, datatypes and operator, so it may outlive the program's.
class Call {
 public:
  explicit Call(const weir_call& arguments);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] const weir_call& arguments() const { return arguments_; }
  [[nodiscard]] host::Collective collective() const { return collective_; }
  [[nodiscard]] const weir_comm& comm() const { return comm_; }
  [[nodiscard]] bool has_root() const;

  // What the rank gives and takes, with MPI_IN_PLACE resolved; nothing where MPI ignores the arguments. An
  // alltoall in place only takes, and the root of a scatter in place only gives.
  [[nodiscard]] const std::optional<Layout>& gives() const { return gives_; }
  [[nodiscard]] const std::optional<Layout>& takes() const { return takes_; }

  // Of the larger of the two.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  // Whether every member knows that no data moves.
  [[nodiscard]] bool empty() const;

  // Whether the same arguments will always mean the same call: they have no arrays, and name only what is
  // predefined.
  [[nodiscard]] bool is_plain() const;
  [[nodiscard]] bool has(const weir_call& arguments) const;

 private:
  struct Arrays {
    std::vector<MPI_Aint> counts, displacements;
    std::vector<MPI_Datatype> types;
  };

  void lay_out();
  void hold(bool held) const;

  weir_call arguments_;
  host::Collective collective_;
  weir_comm comm_;
  Arrays send_arrays_, receive_arrays_;
  std::optional<Layout> gives_, takes_;
  std::size_t bytes_ = 0;
};

}  // namespace weir::netmod
