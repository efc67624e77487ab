// What every algorithm is given: some members, a collective among them, and this member's buffers.
#pragma once

#include <array>
#include <functional>

#include "host-lib/schedule/builder.hpp"

namespace weir::host {

struct Team {
  std::vector<int> members;
  int self = 0;  // an index into them

  [[nodiscard]] int size() const { return static_cast<int>(members.size()); }

  // Indices wrap round.
  [[nodiscard]] int wrapped(int index) const { return (index % size() + size()) % size(); }
  [[nodiscard]] int operator[](int index) const { return members[wrapped(index)]; }
};

// A vector, cut into a block for each member of a team.
class Blocks {
 public:
  Blocks() = default;
  explicit Blocks(const std::vector<Size>& lengths);

  // Whole elements, shared as evenly as can be among the first `owners`.
  static Blocks even(Size bytes, Size element, int members, int owners);
  static Blocks even(Size bytes, Size element, int members) { return even(bytes, element, members, members); }

  [[nodiscard]] int count() const { return static_cast<int>(starts_.size()) - 1; }
  [[nodiscard]] Size total() const { return starts_.back(); }
  [[nodiscard]] Extent operator[](int member) const { return range(member, 1); }
  [[nodiscard]] Extent range(int first, int members) const {
    return {starts_[first], starts_[first + members] - starts_[first]};
  }

  // A range that may wrap round: its parts before and after the end.
  [[nodiscard]] std::array<Extent, 2> cyclic(int first, int members) const;

  // The parts of the blocks that lie in a window of the vector.
  [[nodiscard]] Blocks within(Extent window) const;

  // Nothing if all are the same.
  [[nodiscard]] std::vector<Size> uneven_lengths() const;

 private:
  std::vector<Size> starts_{0};
};

// Memory for a cyclic range of a vector's blocks.
class Store {
 public:
  // For the whole vector.
  explicit Store(const Region& whole) : region_(whole), total_(whole.bytes) {}

  // New scratch.
  Store(Builder& builder, const Blocks& blocks, int first, int members);

  [[nodiscard]] Region operator[](Extent extent) const {
    return region_.part({extent.offset - start_ + (extent.offset < start_ ? total_ : 0), extent.bytes});
  }

 private:
  Region region_;
  Size start_ = 0, total_;
};

// A buffer that the collective does not use at this member may be anything. The root of a scatter in place
// has an empty `out`.
struct Task {
  Collective collective;
  Team team;
  Region in, out;
  int root = 0;  // an index into the team
  Blocks blocks;

  [[nodiscard]] bool is_root() const { return team.self == root; }
};

using Runner = std::function<void(const Task&)>;

// The distances of the rounds of a radix-k algorithm, from the largest down to 1: the powers of k, or what is
// left each time that the members are divided by k, rounding up.
std::vector<int> powers_below(int members, int radix);
std::vector<int> circulant_skips(int members, int radix);

}  // namespace weir::host
