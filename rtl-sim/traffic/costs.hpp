// What a message costs a link and a host.
#pragma once

#include <cmath>

#include "driver/abi/descriptors.hpp"
#include "rtl-sim/platform/platform.hpp"
#include "rtl-sim/traffic/figures.hpp"

namespace weir::traffic {

// Messages, and the packets and flits that carry them. The offer and the fetch of a long one are left out.
struct Volume {
  void add(const hw::Configuration& shape, std::uint64_t bytes_each, std::uint64_t count = 1);

  // Rates need a span of time. The link share is the mean over `senders`.
  [[nodiscard]] Throughput over(Picoseconds span, Picoseconds cycle, std::size_t senders) const;

  std::uint64_t messages = 0, bytes = 0, packets = 0, flits = 0;
};

inline Picoseconds copy_time(const HostKeys& host, std::uint64_t bytes) {
  return Picoseconds(std::llround(static_cast<double>(bytes) * std::pico::den / host.copy_bandwidth));
}

// To post a command or take an event. As in the provider, bytes that travel inline are copied.
inline Picoseconds host_cost(const HostKeys& host, std::uint64_t bytes) {
  return host.overhead + copy_time(host, bytes <= abi::max_inline_bytes ? bytes : 0);
}

}  // namespace weir::traffic
