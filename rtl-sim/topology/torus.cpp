// Tori with a switch at each host. Packets correct one dimension after another, the shorter way round each
// ring, and move up a virtual channel when they go on past the ring's wrap-around link (the dateline).
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <tuple>

#include "rtl-sim/topology/builders.hpp"
#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {
namespace {

using manager::Network;
using manager::Port;
using manager::SwitchId;
using Sides = std::vector<unsigned>;

constexpr unsigned max_dimensions = 3;
constexpr Port host_port = 0;

// A ring of two is a single link, and a ring of one is none.
unsigned ring_ports(unsigned side) { return std::min(side - 1, 2U); }

unsigned ports_needed(const Sides& sides) {
  return std::transform_reduce(sides.begin(), sides.end(), 1U, std::plus(), ring_ports);
}

// The fewest switches among the shapes whose longest side is at most twice the shortest, or nearest to that.
Sides fit_sides(unsigned dimensions, const hw::Configuration& shape, unsigned hosts) {
  Sides best;
  std::optional<std::tuple<unsigned, unsigned, unsigned>> best_cost;
  for (unsigned z = 1; z == 1 || (dimensions > 2 && (z - 1) * (z - 1) * (z - 1) < hosts); ++z) {
    for (unsigned y = z; y == 1 || (dimensions > 1 && (y - 1) * (y - 1) * z < hosts); ++y) {
      const unsigned x = std::max(y, divide_up(hosts, y * z));
      Sides sides{x, y, z};
      sides.resize(dimensions);
      const std::tuple cost(x - std::min(x, 2 * sides.back()), x * y * z, x + y + z);
      if (ports_needed(sides) > shape.ports || x * y * z > shape.hosts) continue;
      if (best_cost && *best_cost <= cost) continue;
      best = sides;
      best_cost = cost;
    }
  }
  return best;
}

struct Dimension {
  unsigned side, stride;
  Port up, down;  // towards the next coordinate and the one before; the same port if the side is 2

  [[nodiscard]] unsigned coordinate(SwitchId id) const { return id / stride % side; }

  // Half-way round, even coordinates go up and odd ones down, which loads both directions alike.
  [[nodiscard]] Port way(unsigned from, unsigned to) const {
    const unsigned steps_up = to > from ? to - from : to + side - from;
    return 2 * steps_up < side || (2 * steps_up == side && from % 2 == 0) ? up : down;
  }
};

std::vector<Dimension> lay_out(const Sides& sides) {
  std::vector<Dimension> dimensions;
  unsigned stride = 1;
  Port port = host_port + 1;
  for (const unsigned side : sides) {
    if (side > 1) dimensions.push_back({side, stride, port, static_cast<Port>(port + ring_ports(side) - 1)});
    stride *= side;
    port += ring_ports(side);
  }
  return dimensions;
}

void add_ring_link(Network& network, const Dimension& dimension, SwitchId id) {
  const unsigned here = dimension.coordinate(id);
  const bool wraps = here + 1 == dimension.side;
  if (wraps && dimension.side == 2) return;
  const SwitchId next = wraps ? id - here * dimension.stride : id + dimension.stride;
  add_link(network, {id, dimension.up}, {next, dimension.down});
}

// Each dimension repeats the table of the earlier ones, with itself in place of "arrived".
std::vector<Port> routes_from(const std::vector<Dimension>& dimensions, SwitchId id) {
  std::vector<Port> routes{host_port};
  for (const Dimension& dimension : dimensions) {
    const std::vector<Port> earlier = std::exchange(routes, {});
    const unsigned from = dimension.coordinate(id);
    routes.reserve(earlier.size() * dimension.side);
    for (unsigned to = 0; to < dimension.side; ++to) {
      const Port way = to == from ? host_port : dimension.way(from, to);
      for (const Port port : earlier) routes.push_back(port == host_port ? way : port);
    }
  }
  return routes;
}

unsigned dateline_vc(const std::vector<Dimension>& dimensions, manager::SwitchPort input, unsigned vc,
                     Port output) {
  for (const Dimension& dimension : dimensions) {
    const unsigned here = dimension.coordinate(input.id);
    if (input.port == dimension.down && output == dimension.up) return here == 0 ? 1 : vc;
    if (input.port == dimension.up && output == dimension.down) return here + 1 == dimension.side ? 1 : vc;
  }
  return 0;
}

}  // namespace

Sides torus_sides(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts) {
  if (keys.shape.empty()) {
    if (keys.dimensions == 0 || keys.dimensions > max_dimensions) {
      reject("topology.dimensions is {}, but a torus has 1 to {}", keys.dimensions, max_dimensions);
    }
    return fit_sides(keys.dimensions, shape, hosts);
  }
  if (keys.shape.size() > max_dimensions) {
    reject("topology.shape has {} sides, but a torus has 1 to {}", keys.shape.size(), max_dimensions);
  }
  hosts_of_shape(keys.shape, shape, hosts);
  if (ports_needed(keys.shape) > shape.ports) {
    reject(
        "a torus of topology.shape={} needs {} ports a switch, but switch.configuration={} has {}: the host "
        "takes one, a side of 2 one, and a longer side two",
        fmt::join(keys.shape, "x"), ports_needed(keys.shape), shape.name, shape.ports);
  }
  return keys.shape;
}

Network build_torus(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts) {
  const Sides sides = torus_sides(keys, shape, hosts);
  const std::vector<Dimension> dimensions = lay_out(sides);
  const unsigned switches = std::reduce(sides.begin(), sides.end(), 1U, std::multiplies());

  Network network{.description = fmt::format("torus, {}", fmt::join(sides, "x"))};
  for (SwitchId id = 0; id < switches; ++id) {
    add_switch(network, fmt::format("node{}", id), shape);
    add_host(network, {id, host_port});
    network.switches[id].routes = routes_from(dimensions, id);
  }
  for (const Dimension& dimension : dimensions) {
    for (SwitchId id = 0; id < switches; ++id) add_ring_link(network, dimension, id);
  }
  set_turns(network, 2, std::bind_front(dateline_vc, dimensions));
  return network;
}

}  // namespace weir::sim
