#include "bench/buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "driver/abi/random.hpp"

namespace weir::bench {
namespace {

std::uint64_t hash_of(const std::vector<std::byte>& vector) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(vector.data()), vector.size()});
}

// The first member with a result, which is member 0's operands.
unsigned first_of_scan(Kind kind) { return kind == Kind::exscan ? 1 : 0; }

}  // namespace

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
  const Pattern& shares = pattern(kind_);
  const Range range = shares.takes == Share::all ? layout_.block(member_) : takes_;
  if (range.count == 0) return;
  if (shares.takes == Share::prefix) {
    if (member_ == first_of_scan(kind_)) expect(0, reference_.given(0, range));
  } else if (shares.reduces()) {
    expect(range.first, reference_.reduced(range));
  } else if (shares.gives == Share::root || shares.takes == Share::all) {
    expect(range.first, reference_.given(shares.gives == Share::root ? 0 : member_, range));
  } else {
    expect_blocks();
  }
}

void Buffers::expect_blocks() const {
  const bool is_exchange = pattern(kind_).is(Share::exchange);
  std::vector<std::byte> expected(taken.size());
  std::byte* next = expected.data();
  for (unsigned giver = 0; giver < layout_.members(); ++giver) {
    const Range block = is_exchange ? layout_.exchanged(giver, member_) : layout_.block(giver);
    reference_.write(giver, block, next);
    next += layout_.bytes(block);
  }
  expect(0, expected);
}

void Buffers::expect(std::uint64_t place, const std::vector<std::byte>& expected) const {
  const unsigned width = hw::size_of(reference_.type);
  const std::byte* found = taken.data() + (place - takes_.first) * width;
  if (std::memcmp(expected.data(), found, expected.size()) == 0) return;
  const auto wrong = std::mismatch(expected.begin(), expected.end(), found).first;
  throw std::runtime_error(fmt::format("wrong result: element {} of a {} B {} differs from the reference",
                                       place + (wrong - expected.begin()) / width, layout_.bytes(),
                                       pattern(kind_).name));
}

std::uint64_t Buffers::witness() const {
  if (pattern(kind_).takes == Share::prefix) return scan_witness();
  if (pattern(kind_).takes != Share::all) return 0;
  const std::uint64_t hash = hash_of(taken);
  return as_result_of(member_, hash) ^ as_result_of((member_ + 1) % layout_.members(), hash);
}

std::uint64_t Buffers::scan_witness() const {
  const unsigned first = first_of_scan(kind_), next = member_ + 1;
  if (member_ < first) return 0;
  const std::uint64_t own = member_ == first ? 0 : as_result_of(member_, hash_of(taken));
  if (next == layout_.members()) return own;
  std::vector<std::byte> foreseen = taken;
  reference_.reduce_into(next - first, takes_, foreseen.data());
  return own ^ as_result_of(next, hash_of(foreseen));
}

// Salted, so that the same fault in two places or rounds does not cancel.
std::uint64_t Buffers::as_result_of(unsigned member, std::uint64_t hash) const {
  return Random(hash + (reference_.round << 16 | member)).bits();
}

}  // namespace weir::bench
