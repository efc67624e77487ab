// A layout's data as the network wants it: in one piece.
#pragma once

#include <cstdint>
#include <memory>

#include "mpich-netmod/netmod/layout.hpp"

namespace weir::netmod {

enum class Packing : std::uint8_t {
  bytes,        // MPI's packed form
  short_pairs,  // MPI_SHORT_INT for the switch, which has no pairs that narrow: the value grows to 32 bits
  long_pairs,   // a 64-bit value and an index, padded to 16 bytes
};

// Contiguous data is used where it lies, for nothing. Other data goes through a copy, which is charged.
class Packed {
 public:
  Packed() = default;
  explicit Packed(const Layout& layout, Packing packing = Packing::bytes);

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_copy() const { return copy_ != nullptr; }

  // From the program's memory, and back to it.
  void pack() const { convert(true); }
  void unpack() const { convert(false); }

 private:
  void convert(bool inward) const;
  void convert_blocks(bool inward) const;
  void convert_pairs(bool inward) const;

  Layout layout_;
  Packing packing_ = Packing::bytes;
  std::unique_ptr<std::byte[]> copy_;
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace weir::netmod
