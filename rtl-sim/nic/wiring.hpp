// Everything that a rank's messages and groups reach outside themselves.
#pragma once

#include "driver/manager/protocol.hpp"
#include "rtl-sim/nic/host.hpp"
#include "rtl-sim/nic/transmitter.hpp"

namespace weir::sim {

class Wiring {
 public:
  virtual ~Wiring() = default;

  [[nodiscard]] virtual Rank rank() const = 0;
  [[nodiscard]] virtual const hw::Configuration& shape() const = 0;
  [[nodiscard]] virtual Picoseconds now() const = 0;
  virtual Host& host() = 0;
  virtual Transmitter& transmitter() = 0;

  virtual void raise(const abi::Event& event, Bytes bytes = {}) = 0;
  virtual void tell_manager(manager::Request request) = 0;
};

}  // namespace weir::sim
