// One member's buffers for one round of a collective, and the check of what arrived. No MPI here.
#pragma once

#include "bench/reference.hpp"

namespace weir::bench {

class Buffers {
 public:
  Buffers(const Plan& plan, const Layout& layout, unsigned member, std::uint64_t round);

  // Throws std::runtime_error, naming the first wrong element. Of an allreduce each member checks its own
  // block only, which is P times cheaper; equal digests then cover the rest.
  void check() const;

  // The same on all members if their results are.
  [[nodiscard]] std::uint64_t digest() const;

  std::vector<std::byte> given, taken;

 private:
  void expect(Range range, const std::vector<std::byte>& expected) const;

  Kind kind_;
  Layout layout_;
  unsigned member_;
  Reference reference_;
  Range takes_;
};

}  // namespace weir::bench
