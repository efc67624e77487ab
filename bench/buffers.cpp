#include "bench/buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace weir::bench {

Buffers::Buffers(const Plan& plan, const Layout& layout, unsigned member, std::uint64_t round)
    : kind_(plan.kind),
      layout_(layout),
      member_(member),
      reference_{plan.type, plan.op, layout.members(), round},
      takes_(layout.held(pattern(kind_).takes, member)) {
  given = reference_.given(member, layout.held(pattern(kind_).gives, member));
  if (kind_ == Kind::bcast && member == 0) {
    taken.swap(given);  // MPI_Bcast has one buffer
  } else {
    taken.assign(layout.bytes(takes_), std::byte{0xa5});
  }
}

void Buffers::check() const {
  if (takes_.count == 0) return;
  if (pattern(kind_).reduces()) {
    const Range range = kind_ == Kind::allreduce ? layout_.block(member_) : takes_;
    expect(range, reference_.reduced(range));
  } else if (pattern(kind_).gives == Share::root) {
    expect(takes_, reference_.given(0, takes_));
  } else {
    for (unsigned giver = 0; giver < layout_.members(); ++giver) {
      expect(layout_.block(giver), reference_.given(giver, layout_.block(giver)));
    }
  }
}

std::uint64_t Buffers::digest() const {
  if (kind_ != Kind::allreduce) return 0;
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(taken.data()), taken.size()});
}

void Buffers::expect(Range range, const std::vector<std::byte>& expected) const {
  const unsigned width = hw::size_of(reference_.type);
  const std::byte* found = taken.data() + (range.first - takes_.first) * width;
  const auto wrong = std::mismatch(expected.begin(), expected.end(), found).first;
  if (wrong == expected.end()) return;
  throw std::runtime_error(fmt::format("wrong result: element {} of a {} B {} differs from the reference",
                                       range.first + (wrong - expected.begin()) / width, layout_.bytes(),
                                       pattern(kind_).name));
}

}  // namespace weir::bench
