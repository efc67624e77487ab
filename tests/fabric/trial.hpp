// One collective with its members' buffers, and the results that a plain reference expects of it.
#pragma once

#include <random>

#include "tests/fabric/rig.hpp"

namespace weir::test {

struct Trial {
  // `block` is one member's share, in elements, where the collective has shares; else the whole vector.
  Trial(abi::GroupHandle group, std::uint64_t sequence, std::vector<Rank> ranks, hw::Signature signature,
        std::uint64_t block, std::mt19937_64& random);

  void post(Rig& rig, std::size_t member, Picoseconds at = {}) const;
  void post_all(Rig& rig, Picoseconds at = {}) const;

  // Whether the member has its result, with the bytes around it untouched.
  [[nodiscard]] bool is_right(const Rig& rig, std::size_t member) const;
  [[nodiscard]] bool is_untouched(const Rig& rig, std::size_t member) const;
  [[nodiscard]] abi::Status status(const Rig& rig, std::size_t member) const;
  [[nodiscard]] Picoseconds finish(const Rig& rig) const;

  std::vector<Rank> members;
  std::vector<abi::Collective> commands;
  std::vector<Buffer> given, taken;
  Buffer expected;  // the whole vector
};

inline constexpr hw::Signature sum_of_int32(hw::Collective collective) {
  return {collective, hw::Operator::sum, hw::ElementType::int32};
}

inline constexpr hw::Signature moving(hw::Collective collective, std::uint16_t root = 0) {
  return {collective, hw::Operator::bit_or, hw::ElementType::uint8, root};
}

inline constexpr bool reduces(hw::Collective collective) {
  using enum hw::Collective;
  return collective == reduce || collective == allreduce || collective == reduce_scatter;
}

std::vector<Rank> first_ranks(Rank count);

}  // namespace weir::test
