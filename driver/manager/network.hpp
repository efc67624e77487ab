// The network as the fabric manager knows it: who is wired to whom, and which way packets go.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "driver/abi/units.hpp"

namespace weir::manager {

using SwitchId = std::uint32_t;
using HostId = std::uint32_t;
using Port = std::uint16_t;

struct SwitchPort {
  SwitchId id;
  Port port;
  auto operator<=>(const SwitchPort&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the 0
};

// The far end of a switch port's link.
struct Peer {
  enum class Kind : std::uint8_t { nothing, host, switch_port };
  Kind kind = Kind::nothing;
  std::uint32_t id = 0;  // of the host or the switch
  Port port = 0;
};

// A packet that came in on `input` and `vc` and goes out on `output` changes to `next_vc`. Other turns lead
// to 0.
struct Turn {
  Port input, output;
  std::uint8_t vc, next_vc;
};

struct Switch {
  std::string name;
  std::vector<Peer> peers;   // by port
  std::vector<Port> routes;  // by destination host
  std::vector<Turn> turns;
};

// Bytes that go from one place to another, from some time on.
struct Flow {
  Rank source, destination;
  std::uint64_t bytes;
  Picoseconds start;
};

struct Network {
  // Numbers each direction of each link. A host's own link has the host's number.
  [[nodiscard]] std::size_t link_from(SwitchPort output) const {
    return hosts.size() + output.id * switches.front().peers.size() + output.port;
  }

  // Calls `visit` with each switch output on the route.
  template <class Visit>
  void follow(HostId source, HostId destination, Visit visit) const {
    for (Peer at{Peer::Kind::switch_port, hosts[source].id}; at.kind == Peer::Kind::switch_port;) {
      const Port port = switches[at.id].routes[destination];
      visit(SwitchPort{at.id, port});
      at = switches[at.id].peers[port];
    }
  }

  std::string description;  // for people: "fat tree, 2 levels, 24 switches"
  std::vector<Switch> switches;
  std::vector<SwitchPort> hosts;
  std::vector<HostId> sites;      // the hosts in use: those of the ranks in order, then any others
  std::vector<HostId> placement;  // by rank
  Rank ranks_per_host = 1;        // of consecutive ranks; the last host may have fewer
  unsigned vcs = 1;               // that the routes use; hosts send on 0
  Port child_ports = std::numeric_limits<Port>::max();  // a tree's children are on the ports below this
  std::uint64_t seed = 1;
  std::vector<Flow> background;  // between sites
};

}  // namespace weir::manager
