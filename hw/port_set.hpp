// A set of one switch's ports.
#pragma once

#include <bitset>
#include <optional>

namespace weir::hw {

inline constexpr unsigned max_ports = 256;

using PortSet = std::bitset<max_ports>;

// max_ports if there is none.
inline unsigned first_port(const PortSet& ports) { return ports._Find_first(); }

// In rising order. `visit` may remove the port that it is given.
template <class Visit>
void for_each_port(const PortSet& ports, Visit visit) {
  for (unsigned port = first_port(ports); port < max_ports; port = ports._Find_next(port)) visit(port);
}

// The first port that `matches`, going round from `start`.
template <class Matches>
std::optional<unsigned> find_port_from(unsigned start, const PortSet& ports, Matches matches) {
  for (unsigned port = start == 0 ? first_port(ports) : ports._Find_next(start - 1); port < max_ports;
       port = ports._Find_next(port)) {
    if (matches(port)) return port;
  }
  for (unsigned port = first_port(ports); port < start; port = ports._Find_next(port)) {
    if (matches(port)) return port;
  }
  return std::nullopt;
}

}  // namespace weir::hw
