// The physical limit of a collective: what links alone would take, with hosts, NICs and switches free.
#pragma once

#include "bench/layout.hpp"
#include "cli/machine.hpp"

namespace weir::cli {

// It holds for any algorithm, in switches or on hosts.
class Bound {
 public:
  Bound(const Machine& machine, bench::Kind kind, const std::vector<unsigned>& members);

  // What the busiest link must carry one way. That is a host's link: no other need carry more.
  [[nodiscard]] std::uint64_t busiest_link_bytes(const bench::Layout& layout) const;

  [[nodiscard]] double seconds(const bench::Layout& layout) const;

 private:
  bool in_blocks_;
  double link_rate_;
  double nearest_ = 0, farthest_ = 0;  // wire latency between two members that must communicate
};

}  // namespace weir::cli
