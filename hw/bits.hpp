// Fields laid end to end in 32-bit words, least significant first, as Verilator stores a packed struct.
#pragma once

#include <algorithm>
#include <cstdint>

#include "hw/port_set.hpp"

namespace weir::hw {

// The words must start as zeros.
class BitWriter {
 public:
  explicit BitWriter(std::uint32_t* words) : words_(words) {}

  template <class Field>
  void put(Field field, unsigned width) {
    auto value = static_cast<std::uint64_t>(field);
    while (width > 0) {
      const unsigned piece = std::min(width, 32 - position_ % 32);
      words_[position_ / 32] |= static_cast<std::uint32_t>((value & ((1ULL << piece) - 1)) << position_ % 32);
      value >>= piece;
      position_ += piece;
      width -= piece;
    }
  }

  // No Verilated switch has more than 64 ports.
  void put(const PortSet& ports, unsigned width) { put(ports.to_ullong(), width); }

 private:
  std::uint32_t* words_;
  unsigned position_ = 0;
};

class BitReader {
 public:
  explicit BitReader(const std::uint32_t* words) : words_(words) {}

  template <class Field>
  void take(Field& field, unsigned width) {
    std::uint64_t value = 0;
    for (unsigned done = 0; done < width;) {
      const unsigned piece = std::min(width - done, 32 - position_ % 32);
      value |= (words_[position_ / 32] >> position_ % 32 & ((1ULL << piece) - 1)) << done;
      position_ += piece;
      done += piece;
    }
    field = static_cast<Field>(value);
  }

 private:
  const std::uint32_t* words_;
  unsigned position_ = 0;
};

}  // namespace weir::hw
