// A ring of stamped records between one writer and one reader in different processes.
// Each end keeps its own position privately, so what the other end writes cannot lead it out of the ring.
#pragma once

#include <array>
#include <atomic>
#include <cstring>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

#include "driver/abi/units.hpp"

namespace weir::abi {

struct Ring {
  static constexpr std::size_t capacity = 64 << 10;

  // Both count bytes from the start of the run.
  alignas(64) std::atomic<std::uint64_t> written;
  alignas(64) std::atomic<std::uint64_t> read;
  alignas(64) std::array<std::byte, capacity> bytes;
};

// A record never wraps: a filler takes the end of the ring in its place.
struct alignas(16) RecordHeader {
  static constexpr std::uint32_t filler = ~0U;

  Picoseconds time;
  std::uint32_t kind;  // the index of a variant's alternative
  std::uint32_t size;  // of that alternative and the inline bytes, which follow

  [[nodiscard]] std::size_t footprint() const { return (sizeof *this + size + 15) & ~std::size_t{15}; }
};

constexpr std::size_t total_size(std::span<const Bytes> pieces) {
  std::size_t total = 0;
  for (const Bytes piece : pieces) total += piece.size();
  return total;
}

template <class Variant>
class RingWriter {
 public:
  RingWriter() = default;
  explicit RingWriter(Ring& ring) : ring_(&ring), position_(ring.written) {}

  // False if there is no room.
  [[nodiscard]] bool push(Picoseconds time, const Variant& value, std::span<const Bytes> pieces = {}) {
    const Bytes body =
        std::visit([](const auto& fields) -> Bytes { return as_bytes(std::span(&fields, 1)); }, value);
    const RecordHeader header{time, static_cast<std::uint32_t>(value.index()),
                              static_cast<std::uint32_t>(body.size() + total_size(pieces))};
    const std::size_t to_end = Ring::capacity - position_ % Ring::capacity;
    const std::uint64_t read = ring_->read.load(std::memory_order_acquire);
    const std::size_t skipped = header.footprint() > to_end || starts_over(header, read) ? to_end : 0;
    const std::uint64_t end = position_ + skipped + header.footprint();
    if (end - read > Ring::capacity) return false;

    if (skipped > 0) put({time, RecordHeader::filler, static_cast<std::uint32_t>(skipped - sizeof header)});
    std::byte* next = std::copy(body.begin(), body.end(), put(header));
    for (const Bytes piece : pieces) next = std::copy(piece.begin(), piece.end(), next);
    ring_->written.store(position_, std::memory_order_release);
    return true;
  }

 private:
  // A trickle of short records stays in the first page, which is mapped and in the cache.
  [[nodiscard]] bool starts_over(const RecordHeader& header, std::uint64_t read) const {
    constexpr std::size_t from = 2048, until = 3072, longest_record = 256;
    const std::size_t offset = position_ % Ring::capacity;
    return read == position_ && offset >= from && offset < until && header.footprint() <= longest_record;
  }

  std::byte* put(const RecordHeader& header) {
    std::byte* start = &ring_->bytes[position_ % Ring::capacity];
    std::memcpy(start, &header, sizeof header);
    position_ += header.footprint();
    return start + sizeof header;
  }

  Ring* ring_ = nullptr;
  std::uint64_t position_ = 0;
};

template <class Variant>
class RingReader {
 public:
  // `value` is a copy. `bytes` lie in the ring until release().
  struct Record {
    Picoseconds time;
    Variant value;
    Bytes bytes;
  };

  RingReader() = default;
  explicit RingReader(Ring& ring) : ring_(&ring) {}

  [[nodiscard]] bool is_empty() const { return ring_->written.load(std::memory_order_acquire) == position_; }

  // The oldest record of a ring that is not empty. None if the ring is corrupt.
  [[nodiscard]] std::optional<Record> front() {
    std::optional<RecordHeader> header = checked_header();
    if (header && header->kind == RecordHeader::filler) {
      position_ += header->footprint();
      header = checked_header();
    }
    if (!header) return std::nullopt;
    front_footprint_ = header->footprint();
    return decode(*header, {here() + sizeof *header, header->size});
  }

  void pop() { position_ += std::exchange(front_footprint_, 0); }

  // Gives the room of the popped records back to the writer.
  void release() {
    if (std::exchange(released_, position_) != position_)
      ring_->read.store(position_, std::memory_order_release);
  }

 private:
  [[nodiscard]] const std::byte* here() const { return ring_->bytes.data() + position_ % Ring::capacity; }

  [[nodiscard]] std::optional<RecordHeader> checked_header() const {
    const std::uint64_t filled = ring_->written.load(std::memory_order_acquire) - position_;
    RecordHeader header{};
    std::memcpy(&header, here(), sizeof header);
    const std::size_t to_end = Ring::capacity - position_ % Ring::capacity;
    if (filled > Ring::capacity || header.footprint() > std::min(filled, to_end)) return std::nullopt;
    return header;
  }

  template <std::size_t Kind = 0>
  static std::optional<Record> decode(const RecordHeader& header, Bytes payload) {
    if constexpr (Kind == std::variant_size_v<Variant>) {
      return std::nullopt;
    } else {
      if (header.kind != Kind) return decode<Kind + 1>(header, payload);
      std::variant_alternative_t<Kind, Variant> fields{};
      static_assert(std::is_trivially_copyable_v<decltype(fields)>);
      if (payload.size() < sizeof fields) return std::nullopt;
      std::memcpy(&fields, payload.data(), sizeof fields);
      return Record{header.time, fields, payload.subspan(sizeof fields)};
    }
  }

  Ring* ring_ = nullptr;
  std::uint64_t position_ = 0;
  std::uint64_t released_ = 0;
  std::size_t front_footprint_ = 0;
};

}  // namespace weir::abi
