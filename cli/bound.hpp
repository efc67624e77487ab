// The physical limit of a collective: what links alone would take, with hosts, NICs and switches free.
#pragma once

#include "bench/layout.hpp"
#include "cli/machine.hpp"

namespace weir::cli {

// It holds for any algorithm and any routes, in switches or on hosts. Members on one host share its link, and
// need no link to reach each other.
class Bound {
 public:
  // `members` are ranks of the machine, in the communicator's order.
  Bound(const Machine& machine, bench::Kind kind, const std::vector<unsigned>& members);

  // What the busiest link must carry one way, at least.
  [[nodiscard]] std::uint64_t busiest_link_bytes(const bench::Layout& layout) const;

  [[nodiscard]] double seconds(const bench::Layout& layout) const;

 private:
  using Members = std::vector<unsigned>;

  void measure_distances(const Machine& machine, const std::vector<unsigned>& members);
  [[nodiscard]] std::uint64_t host_link_bytes(const bench::Layout& layout, const Members& sharers) const;
  [[nodiscard]] std::uint64_t mean_inner_link_bytes(const bench::Layout& layout) const;

  bench::Pattern pattern_;
  double link_rate_;
  std::vector<Members> hosts_;         // the root's first
  double nearest_ = 0, farthest_ = 0;  // wire latency between two hosts that must communicate

  // Of an exchange: the one-way links between switches, and how often blocks of each length must cross one.
  std::uint64_t inner_links_ = 0;
  std::vector<std::uint64_t> crossings_;
};

}  // namespace weir::cli
