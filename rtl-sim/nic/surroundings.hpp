// What all NICs of a network share.
#pragma once

#include <vector>

#include "driver/manager/network.hpp"
#include "rtl-sim/engines/packet.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::sim {

// A stream of long messages, or a group's stream as one member sees it.
struct FlowName {
  enum class Kind : std::uint8_t { messages, background, tree };
  auto operator<=>(const FlowName&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the 0

  Kind kind;
  manager::HostId source, destination;  // of a tree, both are the member's host
  std::uint64_t lane;                   // of a tree, the member's handle for the group
};

// Within one cycle, NICs call it in no fixed order.
class FlowObserver {
 public:
  virtual ~FlowObserver() = default;

  // As a share of the link, header flits included; 0 when the flow ends.
  virtual void allowed(const FlowName& flow, Cycle now, double rate) = 0;
  virtual void delivered(const FlowName& flow, Cycle now, std::uint64_t bytes) = 0;
};

struct Surroundings {
  // Packets name hosts and functions; descriptors name ranks.
  [[nodiscard]] Rank rank_at(manager::HostId host, unsigned function) const {
    return site_of_host[host] * network.ranks_per_host + function;
  }
  [[nodiscard]] std::uint8_t function_of(Rank rank) const { return rank % network.ranks_per_host; }

  const Platform& platform;
  const manager::Network& network;
  hw::Configuration shape;
  std::vector<Rank> site_of_host;
  Cycle round_trip;       // of a bare packet on the longest route, with no load
  Picoseconds lookahead;  // the least time from a post to its effect, and from a cause to its event
  FlowObserver* observer = nullptr;

  std::uint64_t undelivered = 0;  // packets of the ranks' messages that wait in a NIC or are on their way
};

}  // namespace weir::sim
