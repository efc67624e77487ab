#include "host-lib/algorithms/task.hpp"

#include <algorithm>

namespace weir::host {

Blocks::Blocks(const std::vector<Size>& lengths) {
  for (const Size length : lengths) starts_.push_back(starts_.back() + length);
}

Blocks Blocks::even(Size bytes, Size element, int members, int owners) {
  Blocks blocks;
  for (int member = 1; member <= members; ++member) {
    blocks.starts_.push_back(divide_up(bytes / element * std::min(member, owners), owners) * element);
  }
  return blocks;
}

std::array<Extent, 2> Blocks::cyclic(int first, int members) const {
  first %= count();
  const int before_end = std::min(members, count() - first);
  return {range(first, before_end), range(0, members - before_end)};
}

Blocks Blocks::within(Extent window) const {
  Blocks clipped = *this;
  for (Size& start : clipped.starts_) start = std::clamp<Size>(start - window.offset, 0, window.bytes);
  return clipped;
}

std::vector<Size> Blocks::uneven_lengths() const {
  std::vector<Size> lengths(count());
  for (int member = 0; member < count(); ++member) lengths[member] = (*this)[member].bytes;
  if (std::ranges::adjacent_find(lengths, std::not_equal_to()) == lengths.end()) lengths.clear();
  return lengths;
}

Store::Store(Builder& builder, const Blocks& blocks, int first, int members) : total_(blocks.total()) {
  const auto [head, tail] = blocks.cyclic(first, members);
  region_ = builder.scratch(head.bytes + tail.bytes);
  start_ = head.offset;
}

std::vector<int> powers_below(int members, int radix) {
  std::vector<int> powers;
  for (Size power = 1; power < members; power *= radix)
    powers.insert(powers.begin(), static_cast<int>(power));
  return powers;
}

std::vector<int> circulant_skips(int members, int radix) {
  std::vector<int> skips;
  while (members > 1) skips.push_back(members = static_cast<int>(divide_up(members, radix)));
  return skips;
}

}  // namespace weir::host
