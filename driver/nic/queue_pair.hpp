// The user-space NIC driver: posts commands to the NIC and takes its events, on the rank's clock.
#pragma once

#include <optional>

#include "driver/abi/descriptors.hpp"

namespace weir::driver {

// An event and its inline bytes, which stay valid until the next poll() or wait().
struct Delivery {
  abi::Event event;
  Bytes bytes;
};

// A process has one. It charges the host's overhead for each message or collective and for copying inline
// bytes, so callers do not. Calls must not overlap.
class QueuePair {
 public:
  // Null unless `weir run` started this process.
  static QueuePair* open();

  virtual ~QueuePair() = default;

  [[nodiscard]] virtual Rank rank() const = 0;
  [[nodiscard]] virtual Rank ranks() const = 0;
  [[nodiscard]] virtual const hw::Configuration& switches() const = 0;

  // The pieces of inline bytes are joined. False, for a Send only, when the NIC's queue is full: take events,
  // then try again.
  [[nodiscard]] virtual bool post(const abi::Command& command, std::span<const Bytes> pieces = {}) = 0;

  // The next event that has arrived by the rank's clock. A Drained event has been accounted for already.
  virtual std::optional<Delivery> poll() = 0;

  // Sleeps until the next event, or for `timeout` of simulated time.
  virtual std::optional<Delivery> wait(std::optional<Picoseconds> timeout = std::nullopt) = 0;
};

}  // namespace weir::driver
