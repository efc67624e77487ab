// One collective on seeded data, checked byte for byte against a plain reference: gaps, padding and guard
// bytes included. Arguments that MPI ignores at a rank are null, with MPI_DATATYPE_NULL.
#pragma once

#include <array>
#include <string>

#include "tests/mpi/cases/cases.hpp"
#include "tests/mpi/cases/elements.hpp"

namespace weir::test {

enum class Kind : std::uint8_t {
  barrier,
  bcast,
  reduce,
  allreduce,
  gather,
  scatter,
  allgather,
  allgatherv,
  reduce_scatter_block,
  reduce_scatter
};
constexpr int kind_count = 10;

enum class Form : std::uint8_t { blocking, nonblocking, persistent };

bool reduces(Kind kind);

// The same at every member, but for `in_place` where only the root may use it.
struct Plan {
  Kind kind = Kind::allreduce;
  Form form = Form::blocking;
  int count = 1;  // of a vector or a block; uneven blocks but the root's have from 0 to this
  int root = 0;
  bool in_place = false;
  bool large = false;    // the _c calls
  bool derived = false;  // each rank lays out each buffer in its own way, if the kind only moves data
  const Element* element = switch_elements().data();
  MPI_Op op = MPI_SUM;
  std::uint64_t seed = 1;
};

class Trial {
 public:
  // Makes a persistent request, so members construct their trials in one order.
  Trial(MPI_Comm comm, const Plan& plan);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial();

  // With new data each time. Only a persistent trial starts more than once.
  void start();
  void finish();

  [[nodiscard]] const Plan& plan() const { return plan_; }

 private:
  using Bytes = std::vector<std::byte>;

  struct Buffer {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    int elements_an_item = 1, stride = 1, shift = 0;
    Bytes memory, expected;
  };

  // Passes as an array of int, MPI_Count or MPI_Aint.
  struct Numbers {
    std::vector<int> narrow;
    std::vector<MPI_Count> counts;
    std::vector<MPI_Aint> addresses;
    operator const int*() const { return narrow.data(); }
    operator const MPI_Count*() const { return counts.data(); }
    operator const MPI_Aint*() const { return addresses.data(); }
  };

  void make_buffer(Buffer& buffer, int elements, Random& random) const;
  void place(Buffer& buffer, Bytes& image, int at, const Bytes& values, int from, int count) const;
  [[nodiscard]] Bytes values_of(int member, int count) const;
  void fill();
  void call();

  MPI_Comm comm_;
  Plan plan_;
  int rank_, size_, total_ = 0;
  bool in_place_ = false;
  Numbers counts_, displacements_;
  Buffer send_, receive_;
  int round_ = 0;
  MPI_Request request_ = MPI_REQUEST_NULL;
};

// Starts and finishes it.
void run(MPI_Comm comm, const Plan& plan);

// Runs it as each kind in each form.
void run_all_kinds(MPI_Comm comm, Plan plan);

}  // namespace weir::test
