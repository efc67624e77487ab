#include "bench/layout.hpp"

#include <algorithm>

namespace weir::bench {

Layout::Layout(const Plan& plan, std::uint64_t size, unsigned members)
    : members_(members),
      element_bytes_(hw::size_of(plan.type)),
      elements_(
          std::max<std::uint64_t>(size / element_bytes_, pattern(plan.kind).has_blocks() ? members : 1)),
      uneven_(pattern(plan.kind).blocks == Blocks::uneven) {
  if (plan.kind == Kind::barrier) elements_ = 0;
  if (pattern(plan.kind).has_blocks() && !uneven_) elements_ -= elements_ % members;
}

// Uneven blocks have one element each, and share the rest by the weights 1, 2, 3, 1, 2, 3...
std::uint64_t Layout::block_start(unsigned member) const {
  const auto share_before = [&](std::uint64_t total, auto weight_before) {
    const unsigned all = weight_before(members_);
    return total / all * weight_before(member) + total % all * weight_before(member) / all;
  };
  if (!uneven_) return share_before(elements_, [](unsigned before) { return before; });
  return member + share_before(elements_ - members_,
                               [](unsigned before) { return 2 * before - (before % 3 == 0 ? 0 : 1); });
}

Range Layout::block(unsigned member) const {
  const std::uint64_t first = block_start(member);
  return {first, block_start(member + 1) - first};
}

Range Layout::held(Share share, unsigned member) const {
  if (share == Share::block) return block(member);
  return share == Share::nothing || (share == Share::root && member != 0) ? Range{} : Range{0, elements_};
}

Range Layout::exchanged(unsigned member, unsigned peer) const {
  if (!uneven_) return block(peer);
  const bool wraps = member + peer >= members_;
  const Range same = block(member + peer - (wraps ? members_ : 0));
  return {same.first + (wraps ? elements_ : 0) - block_start(member), same.count};
}

}  // namespace weir::bench
