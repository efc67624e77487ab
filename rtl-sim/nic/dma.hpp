// Streams between a NIC and a buffer of its host. They move large pieces, because each access is a system
// call.
#pragma once

#include <vector>

#include "rtl-sim/engines/packet.hpp"
#include "rtl-sim/nic/host.hpp"

namespace weir::sim {

// Bytes that came with a command, in whole flits.
struct InlineBytes {
  InlineBytes() = default;
  InlineBytes(Bytes bytes, const hw::Configuration& shape);

  Payload padded;
  std::size_t length = 0;
};

class DmaReader {
 public:
  DmaReader() = default;
  DmaReader(Host& host, std::uint64_t address, std::uint64_t length)
      : host_(&host), address_(address), unread_(length), is_blank_(host.is_blank(address)) {}
  explicit DmaReader(InlineBytes bytes) : piece_(std::move(bytes.padded)), filled_(bytes.length) {}

  static DmaReader of_zeros() {
    DmaReader reader;
    reader.is_blank_ = true;
    return reader;
  }

  // A payload of `size` bytes with the next `length` at `offset`, and zeros around them. After a fault, all
  // zeros.
  Payload read(std::size_t size, std::size_t offset, std::size_t length);
  [[nodiscard]] bool faulted() const { return faulted_; }

 private:
  void refill();

  Host* host_ = nullptr;
  std::uint64_t address_ = 0, unread_ = 0;
  Payload piece_;
  std::uint32_t filled_ = 0, used_ = 0;
  bool is_blank_ = false, faulted_ = false;
};

class DmaWriter {
 public:
  // With address 0 the bytes are kept, to go inline.
  DmaWriter(Host& host, std::uint64_t address, std::uint64_t length)
      : host_(&host),
        address_(address),
        unwritten_(length),
        is_blank_(address != 0 && host.is_blank(address)) {}

  // The last of `length` bytes puts everything into the host's memory.
  void write(Bytes bytes);
  [[nodiscard]] bool faulted() const { return faulted_; }
  [[nodiscard]] Bytes kept() const { return piece_; }

 private:
  Host* host_;
  std::uint64_t address_, unwritten_;
  std::vector<std::byte> piece_;
  bool is_blank_ = false, faulted_ = false;
};

}  // namespace weir::sim
