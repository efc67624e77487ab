// One member's buffers for one round of a collective, and the check of what arrived. No MPI here.
#pragma once

#include "bench/reference.hpp"

namespace weir::bench {

// Where each member has a whole result, comparing all of them with the reference could take P times as long
// as making the data. So check() compares only a part, and the witnesses cover the rest.
class Buffers {
 public:
  Buffers(const Plan& plan, const Layout& layout, unsigned member, std::uint64_t round);

  // Throws std::runtime_error, naming the first wrong element.
  void check() const;

  // A hash of this member's result, and one of what the next member's must then be: the same or, in a scan,
  // one operand further. The exclusive or of all members' witnesses is 0 if each is right about the next.
  [[nodiscard]] std::uint64_t witness() const;

  std::vector<std::byte> given, taken;

 private:
  // `place` is where `expected` should lie in the collective's vector.
  void expect(std::uint64_t place, const std::vector<std::byte>& expected) const;
  void expect_blocks() const;

  [[nodiscard]] std::uint64_t scan_witness() const;
  [[nodiscard]] std::uint64_t as_result_of(unsigned member, std::uint64_t hash) const;

  Kind kind_;
  Layout layout_;
  unsigned member_;
  Reference reference_;
  Range takes_;
};

}  // namespace weir::bench
