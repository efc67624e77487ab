// Values that say what they were made of. A cell of memory holds a symbol's number.
#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

namespace weir::test {

using Cell = std::uint32_t;

struct Symbol {
  int place = -1;  // in its contributors' buffers; -1 if it means nothing
  int first = 0, last = 0;
  bool in_order = true;          // its operands are the members from `first` to `last`, from left to right
  std::uint64_t expression = 0;  // a hash of the order of evaluation, which decides a float's bits
  std::bitset<192> contributors;
};

class Symbols {
 public:
  static constexpr Cell nothing = 0, yes = 1;  // on a ballot, nothing is no

  Cell contribution(int member, int place) {
    Symbol symbol{place, member, member, true, mix(member + 1)};
    symbol.contributors.set(member);
    return add(symbol);
  }

  // Nothing comes of operands from different places, or with a contributor in common.
  Cell combine(Cell left_cell, Cell right_cell) {
    if (left_cell == yes || right_cell == yes) return yes;
    const Symbol &left = all_[left_cell], &right = all_[right_cell];
    if (left.place < 0 || left.place != right.place || (left.contributors & right.contributors).any())
      return nothing;
    return add({left.place, left.first, right.last,
                left.in_order && right.in_order && left.last + 1 == right.first,
                mix(mix(left.expression) + right.expression), left.contributors | right.contributors});
  }

  const Symbol& operator[](Cell cell) const { return all_.at(cell); }

  void clear() { all_.resize(2); }

 private:
  static std::uint64_t mix(std::uint64_t value) {
    value *= 0x9e3779b97f4a7c15;
    return value ^ value >> 29;
  }

  Cell add(const Symbol& symbol) {
    all_.push_back(symbol);
    return all_.size() - 1;
  }

  std::vector<Symbol> all_{2};
};

}  // namespace weir::test
