// One collective call in bytes, as an algorithm sees it, and where its members are.
#pragma once

#include <cstdint>
#include <vector>

#include "host-lib/collective.hpp"

namespace weir::host {

using Size = std::int64_t;

constexpr Size divide_up(Size whole, Size part) { return (whole + part - 1) / part; }

struct Extent {
  Size offset = 0, bytes = 0;
  bool operator==(const Extent&) const = default;
};

// A member reads its input and writes its output. A broadcast has only an output.
struct Problem {
  Collective collective = Collective::barrier;
  Size bytes = 0;    // of the vector, or of all blocks together; 0 where only some members know it
  Size element = 1;  // a reduction is cut only between elements
  int root = 0;
  bool ordered = false;  // the operator does not commute

  // The input lies in the output, as with MPI_IN_PLACE. Members may differ in this.
  bool in_place = false;

  // By member, of uneven blocks that lie end to end and that all members know.
  std::vector<Size> lengths;

  // Of gatherv, scatterv, alltoallv and alltoallw: this member's blocks, one for each peer or one alone.
  std::vector<Extent> gives, takes;

  bool operator==(const Problem&) const = default;
};

// Which members share a host. Hosts are numbered in the order of their first members.
class Placement {
 public:
  // `machines` has, for each member, its host's number in the whole job.
  explicit Placement(const std::vector<int>& machines);

  // Consecutive members fill each host.
  static Placement packed(int members, int members_a_host);

  // The first member of each host.
  [[nodiscard]] Placement leaders() const { return Placement(machines_); }

  [[nodiscard]] int members() const { return static_cast<int>(host_of_.size()); }
  [[nodiscard]] int hosts() const { return static_cast<int>(by_host_.size()); }
  [[nodiscard]] int host_of(int member) const { return host_of_[member]; }
  [[nodiscard]] int machine(int host) const { return machines_[host]; }
  [[nodiscard]] const std::vector<std::vector<int>>& by_host() const { return by_host_; }

  // Members of the fullest and of the emptiest host.
  [[nodiscard]] int most() const { return most_; }
  [[nodiscard]] int fewest() const { return fewest_; }

  // Whether each host's members follow one another.
  [[nodiscard]] bool consecutive() const { return consecutive_; }

 private:
  std::vector<int> host_of_, machines_;
  std::vector<std::vector<int>> by_host_;
  int most_ = 0, fewest_ = 0;
  bool consecutive_ = true;
};

}  // namespace weir::host
