// A hash that is the same on every machine.
#pragma once

#include <cstdint>

namespace weir::abi {

// Adds a value to a digest. The scrambling is SplitMix64's.
constexpr std::uint64_t mix(std::uint64_t digest, std::uint64_t value) {
  digest = (digest ^ value) + 0x9e3779b97f4a7c15;
  digest = (digest ^ digest >> 30) * 0xbf58476d1ce4e5b9;
  digest = (digest ^ digest >> 27) * 0x94d049bb133111eb;
  return digest ^ digest >> 31;
}

}  // namespace weir::abi
