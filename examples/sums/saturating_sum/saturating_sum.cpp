// The twin of saturating_sum.sv.
#include <cstdint>

struct Twin {
  using Lane = std::uint32_t;
  static Lane combine(Lane left, Lane right) { return right > UINT32_MAX - left ? UINT32_MAX : left + right; }
};
