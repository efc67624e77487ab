// A call as a schedule works on it: a problem in bytes, one input and one output.
#pragma once

#include "mpich-netmod/netmod/arithmetic.hpp"
#include "mpich-netmod/netmod/call.hpp"

namespace weir::netmod {

// What all members know of a call, which is all that the choice needs.
host::Problem shared_problem(const Call& call, const Arithmetic& arithmetic);

class Staging {
 public:
  // Adds to the problem what depends on this rank's buffers.
  Staging(const Call& call, Packing packing, host::Problem& problem);

  [[nodiscard]] const std::byte* input() const { return input_; }
  [[nodiscard]] std::byte* output() const { return output_; }

  // Before each run, and after each that ends without error.
  void pack() const;
  void deliver() const;

 private:
  Packed gives_, takes_;
  std::byte *input_ = nullptr, *output_ = nullptr;
  bool gives_what_it_takes_ = false;
};

}  // namespace weir::netmod
