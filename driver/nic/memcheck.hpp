// Valgrind's Memcheck does not see the NIC write from outside, and would call all that arrives by DMA
// uninitialised. So the rank has the kernel copy each such buffer onto itself, which Memcheck does see.
#pragma once

#include <map>
#include <optional>

#include "driver/abi/descriptors.hpp"

namespace weir::driver {

class Memcheck {
 public:
  static std::optional<Memcheck> if_running();

  void expect(const abi::Command& command);
  void notice(const abi::Event& event);

 private:
  std::multimap<abi::Cookie, std::span<std::byte>> buffers_;
};

}  // namespace weir::driver
