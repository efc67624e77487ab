#include "rtl-sim/traffic/vectors.hpp"

#include <algorithm>
#include <cstring>

#include "bench/reference.hpp"
#include "rtl-sim/traffic/load.hpp"

namespace weir::traffic {
namespace {

constexpr bench::Range period{0, 251};

bench::Plan plan_of(const CollectivePattern& pattern) {
  const auto* found = std::ranges::find(bench::patterns, hw::name(pattern.kind), &bench::Pattern::name);
  return {static_cast<bench::Kind>(found - bench::patterns.begin()), pattern.type, pattern.op};
}

}  // namespace

Vectors::Vectors(const CollectivePattern& pattern, std::uint64_t seed)
    : Vectors(pattern, plan_of(pattern), seed) {}

Vectors::Vectors(const CollectivePattern& pattern, const bench::Plan& plan, std::uint64_t seed)
    : shares_(bench::pattern(plan.kind)),
      layout_(plan, pattern.bytes, pattern.members),
      signature_{pattern.kind, reduces() ? pattern.op : hw::Operator::bit_or,
                 reduces() ? pattern.type : hw::ElementType::uint8},
      element_bytes_(hw::size_of(pattern.type)) {
  signature_.length = layout_.bytes();
  if (!reduces()) {
    result_ = bench::Reference{hw::ElementType::uint64, hw::Operator::sum, 1, seed}.given(0, period);
    return;
  }
  const bench::Reference reference{pattern.type, pattern.op, pattern.members, seed};
  for (Rank member = 0; member < pattern.members; ++member)
    operands_.push_back(reference.given(member, period));
  result_ = reference.reduced(period);
}

abi::Part Vectors::part(bench::Share share, Rank member) const {
  const bench::Range range = layout_.held(share, member);
  return {range.first * element_bytes_, layout_.bytes(range), range.first * element_bytes_};
}

abi::Part Vectors::takes(Rank member) const {
  const bool has_it = signature_.collective == hw::Collective::bcast && member == 0;
  return has_it ? abi::Part{} : part(shares_.takes, member);
}

void Vectors::read(Rank member, std::uint64_t round, std::uint64_t offset, std::span<std::byte> into) const {
  copy_repeating(reduces() ? operands_[member] : result_, offset + round * element_bytes_, into);
}

std::optional<std::uint64_t> Vectors::find_wrong(std::uint64_t round, std::uint64_t offset,
                                                 Bytes taken) const {
  for (std::size_t done = 0; done < taken.size();) {
    const Bytes rest = Bytes(result_).subspan((offset + done + round * element_bytes_) % result_.size());
    const Bytes piece = taken.subspan(done, std::min(rest.size(), taken.size() - done));
    if (std::memcmp(piece.data(), rest.data(), piece.size()) != 0) {
      return offset + (std::ranges::mismatch(piece, rest).in1 - taken.begin());
    }
    done += piece.size();
  }
  return std::nullopt;
}

}  // namespace weir::traffic
