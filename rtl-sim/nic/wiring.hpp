// Everything that the parts of one NIC reach outside themselves.
#pragma once

#include "driver/manager/protocol.hpp"
#include "rtl-sim/engines/packet.hpp"
#include "rtl-sim/nic/host.hpp"

namespace weir::sim {

// A queue inside the NIC that takes its turn on the link.
class Sender {
 public:
  virtual ~Sender() = default;
  [[nodiscard]] virtual bool has_packet() const = 0;
  virtual Packet next_packet() = 0;

  bool waits_for_link = false;
};

class Wiring {
 public:
  virtual ~Wiring() = default;

  [[nodiscard]] virtual const hw::Configuration& shape() const = 0;
  [[nodiscard]] virtual Picoseconds now() const = 0;
  virtual Host& host() = 0;

  virtual void raise(const abi::Event& event, Bytes bytes = {}) = 0;
  virtual void tell_manager(manager::Request request) = 0;

  // Queues the sender for the link, if it has a packet. It must live until it has none.
  virtual void wants_link(Sender& sender, hw::PacketKind kind) = 0;
};

}  // namespace weir::sim
