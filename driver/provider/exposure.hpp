// Tells the NIC which regions of a domain peers may reach: each of them, through each of its endpoints.
//
// A change waits for the NIC. So a key is good as soon as the program has it, however it reaches a peer.
#pragma once

#include <map>

#include "driver/provider/port.hpp"

namespace weir::provider {

// libfabric's FI_REMOTE_READ and FI_REMOTE_WRITE as the NIC's rights.
constexpr std::uint8_t rights_in(std::uint64_t flags) {
  return ((flags & FI_REMOTE_READ) != 0 ? abi::remote_read : 0) |
         ((flags & FI_REMOTE_WRITE) != 0 ? abi::remote_write : 0);
}

class Exposure {
 public:
  struct Region {
    std::uint64_t address, length, base;
    std::uint8_t rights;
    Count* writes = nullptr;
  };

  struct Gate {
    std::uint8_t rights, reported;
  };

  explicit Exposure(Port* port) : port_(port) {}

  // Null if no region has the key.
  [[nodiscard]] const Region* find(std::uint64_t key) const;
  [[nodiscard]] std::uint64_t unused_key();

  // Also replaces.
  void add_region(std::uint64_t key, const Region& region);
  void remove_region(std::uint64_t key);

  void add_endpoint(std::uint8_t endpoint, const Gate& gate);
  void remove_endpoint(std::uint8_t endpoint);

 private:
  void expose(std::uint64_t key, std::uint8_t endpoint);
  void settle();

  Port* port_;  // null only where there can be no endpoint
  std::map<std::uint64_t, Region> regions_;
  std::map<std::uint8_t, Gate> gates_;
  std::uint64_t last_key_ = 0;
  abi::Cookie last_change_ = Port::no_cookie;
};

}  // namespace weir::provider
