// The memory of one message: a few pieces, read or written as one run of bytes.
#pragma once

#include <sys/uio.h>

#include <array>
#include <cstring>

#include "driver/abi/units.hpp"
#include "driver/provider/entry.hpp"

namespace weir::provider {

class Buffers {
 public:
  static constexpr std::size_t limit = 4;

  Buffers() = default;
  Buffers(const void* start, std::size_t length) { append(start, length); }
  Buffers(const iovec* vectors, std::size_t count) {
    require(count <= limit, FI_EINVAL, "more buffers than iov_limit");
    require(vectors != nullptr || count == 0, FI_EINVAL, "the list of buffers is null");
    for (const iovec& vector : std::span(vectors, count)) append(vector.iov_base, vector.iov_len);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  // None is empty.
  [[nodiscard]] std::span<const Bytes> pieces() const { return {pieces_.data(), count_}; }

  // The first piece, or an empty one.
  [[nodiscard]] Bytes front() const { return pieces_.front(); }

  void gather(std::byte* into) const {
    for (const Bytes piece : pieces()) into = std::copy(piece.begin(), piece.end(), into);
  }

  // Copies what fits. Only for memory that the caller gave as writable.
  void scatter(Bytes from) const {
    for (const Bytes piece : pieces()) {
      if (from.empty()) return;
      const std::size_t length = std::min(piece.size(), from.size());
      std::memcpy(const_cast<std::byte*>(piece.data()), from.data(), length);
      from = from.subspan(length);
    }
  }

 private:
  void append(const void* start, std::size_t length) {
    if (length == 0) return;
    require(start != nullptr, FI_EINVAL, "a buffer is null");
    require(!__builtin_add_overflow(size_, length, &size_), FI_EMSGSIZE, "the buffers' lengths overflow");
    pieces_[count_++] = {static_cast<const std::byte*>(start), length};
  }

  std::array<Bytes, limit> pieces_{};
  std::size_t count_ = 0, size_ = 0;
};

// What the NIC knows a byte of the host by.
inline std::uint64_t dma_address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

}  // namespace weir::provider
