// A hash that every member computes alike.
#pragma once

#include <cstdint>

namespace weir::provider {

class Digest {
 public:
  // Each step is a bijection that spreads every bit over the state, so order and position count.
  void add(std::uint64_t value) {
    state_ ^= value;
    for (int round = 0; round < 2; ++round) {
      state_ = (state_ + 1) * golden_ratio;
      state_ ^= state_ >> 32;
    }
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;

  std::uint64_t state_ = 0;
};

}  // namespace weir::provider
