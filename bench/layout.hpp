// How a benchmark's size becomes a vector and its members' blocks.
#pragma once

#include "bench/plan.hpp"

namespace weir::bench {

// In elements.
struct Range {
  std::uint64_t first = 0, count = 0;
};

// A size is the largest buffer that a rank holds, in whole elements and with at least one a peer.
class Layout {
 public:
  Layout(const Plan& plan, std::uint64_t size, unsigned members);

  [[nodiscard]] unsigned members() const { return members_; }
  [[nodiscard]] std::uint64_t elements() const { return elements_; }
  [[nodiscard]] std::uint64_t bytes() const { return elements_ * element_bytes_; }
  [[nodiscard]] std::uint64_t bytes(Range range) const { return range.count * element_bytes_; }

  // Member 0 has the smallest.
  [[nodiscard]] Range block(unsigned member) const;
  [[nodiscard]] Range held(Share share, unsigned member) const;

  // Of an exchange: the part of a member's vectors that goes to `peer`, and that comes from it. It is as long
  // as block (member + peer) mod P, so all vectors are equally long.
  [[nodiscard]] Range exchanged(unsigned member, unsigned peer) const;

 private:
  [[nodiscard]] std::uint64_t block_start(unsigned member) const;

  unsigned members_;
  unsigned element_bytes_;
  std::uint64_t elements_;
  bool uneven_;
};

}  // namespace weir::bench
