// Streams between a NIC and a buffer of its host. They move large pieces, because each access is a system
// call.
#pragma once

#include <vector>

#include "rtl-sim/nic/host.hpp"

namespace weir::sim {

class DmaReader {
 public:
  // From the host's memory.
  DmaReader(Host& host, std::uint64_t address, std::uint64_t length)
      : host_(&host), address_(address), unread_(length) {}

  // From bytes that came inline.
  explicit DmaReader(std::vector<std::byte> bytes) : piece_(std::move(bytes)) {}

  // After a fault it gives zeros.
  void read(std::span<std::byte> into);
  [[nodiscard]] bool faulted() const { return faulted_; }

 private:
  Host* host_ = nullptr;
  std::uint64_t address_ = 0, unread_ = 0;
  std::vector<std::byte> piece_;
  std::size_t used_ = 0;
  bool faulted_ = false;
};

class DmaWriter {
 public:
  // With address 0 the bytes are kept, to go inline.
  DmaWriter(Host& host, std::uint64_t address, std::uint64_t length)
      : host_(&host), address_(address), unwritten_(length) {}

  // The last of `length` bytes puts everything into the host's memory.
  void write(Bytes bytes);
  [[nodiscard]] bool faulted() const { return faulted_; }
  [[nodiscard]] Bytes kept() const { return piece_; }

 private:
  Host* host_;
  std::uint64_t address_, unwritten_;
  std::vector<std::byte> piece_;
  bool faulted_ = false;
};

}  // namespace weir::sim
