// Hears what flows and links do, as they do it.
#pragma once

#include "driver/manager/network.hpp"
#include "rtl-sim/engines/packet.hpp"

namespace weir::sim {

// A stream of long messages, or a group's stream as one member sees it.
struct FlowName {
  enum class Kind : std::uint8_t { messages, background, tree };
  auto operator<=>(const FlowName&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the 0

  Kind kind;
  manager::HostId source, destination;  // of a tree, both are the member's host
  std::uint64_t lane;                   // of a tree, the member's handle for the group
};

// Calls about one link, and calls of one kind about one flow, come in the order of their cycles.
class Observer {
 public:
  virtual ~Observer() = default;

  // As a share of the link, header flits included; 0 when the flow ends.
  virtual void allowed(const FlowName& flow, Cycle now, double rate) = 0;
  virtual void delivered(const FlowName& flow, Cycle now, std::uint64_t bytes) = 0;

  // Links are numbered by Network::link_from(). `waiting` are the flits of messages in the queue afterwards.
  virtual void queued(std::size_t link, Cycle now, std::uint64_t waiting) = 0;
  virtual void left(std::size_t link, Cycle now, const Packet& packet, std::uint64_t waiting) = 0;
};

}  // namespace weir::sim
