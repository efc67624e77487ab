// What a NIC sees of the machine that it is plugged into.
#pragma once

#include "driver/abi/descriptors.hpp"

namespace weir::sim {

class Host {
 public:
  virtual ~Host() = default;

  // The host sees the event at `visible_at`, which is nic.latency after the present time.
  virtual void raise(Picoseconds visible_at, const abi::Event& event, Bytes bytes) = 0;

  // DMA. False if the range is not in the host's memory.
  [[nodiscard]] virtual bool read(std::uint64_t address, std::span<std::byte> into) = 0;
  [[nodiscard]] virtual bool write(std::uint64_t address, Bytes from) = 0;

  // Whether a buffer only stands for its length. The NIC then sends zeros for it, and stores nothing.
  [[nodiscard]] virtual bool is_blank(std::uint64_t /*address*/) const { return false; }
};

}  // namespace weir::sim
