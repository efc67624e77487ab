// Dragonflies: the switches of a group are all linked to each other, and so are the groups. A packet takes at
// most a local, a global and a local link, and moves up a virtual channel as it comes off the global one.
//
// A switch's ports lead first to hosts, then to its group, then to other groups.
#include <algorithm>

#include "rtl-sim/topology/builders.hpp"
#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {
namespace {

using manager::HostId;
using manager::Network;
using manager::Port;
using manager::SwitchId;
using manager::SwitchPort;

struct Plan {
  unsigned groups, group_switches, switch_hosts, hosts;

  [[nodiscard]] unsigned first_global_port() const { return switch_hosts + group_switches - 1; }
  [[nodiscard]] unsigned fewest_global_ports() const { return divide_up(groups - 1, group_switches); }
  [[nodiscard]] unsigned fewest_ports() const { return first_global_port() + fewest_global_ports(); }

  // Both switches are in one group.
  [[nodiscard]] Port local_port(SwitchId from, SwitchId to) const {
    return switch_hosts + to % group_switches - (to > from ? 1 : 0);
  }
};

// The balanced dragonfly gives a quarter of the ports to hosts, and has twice as many switches in a group.
// Groups grow beyond that only when the global ports could not join so many of them.
Plan fit_plan(const hw::Configuration& shape, unsigned hosts) {
  const unsigned switch_hosts = std::max(shape.ports / 4, 1U);
  const unsigned switches = divide_up(hosts, switch_hosts);
  unsigned most = 0;
  for (unsigned size = 2 * switch_hosts; switch_hosts + size <= shape.ports; ++size) {
    const unsigned groups = std::max(divide_up(switches, size), std::min(switches, 2U));
    const Plan plan{groups, divide_up(switches, groups), switch_hosts, hosts};
    if (plan.fewest_ports() <= shape.ports) return plan;
    most = std::max(most, switch_hosts * size * (size * (shape.ports + 1 - switch_hosts - size) + 1));
  }
  reject(
      "a dragonfly of {}-port switches holds at most {} hosts, not {}; choose a switch.configuration with "
      "more "
      "ports, or another topology.kind",
      shape.ports, most, hosts);
}

Plan make_plan(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts) {
  if (keys.shape.empty()) return fit_plan(shape, hosts);
  if (keys.shape.size() != 3) {
    reject("topology.shape has {}, but a dragonfly takes 3: groups, switches a group and hosts a switch",
           count_of(keys.shape.size(), "number"));
  }
  const Plan plan{keys.shape[0], keys.shape[1], keys.shape[2], hosts_of_shape(keys.shape, shape, hosts)};
  if (plan.fewest_ports() > shape.ports) {
    reject(
        "a dragonfly of topology.shape={}x{}x{} needs {} ports a switch ({} to hosts, {} local, {} global), "
        "but "
        "switch.configuration={} has {}",
        plan.groups, plan.group_switches, plan.switch_hosts, plan.fewest_ports(), plan.switch_hosts,
        plan.group_switches - 1, plan.fewest_global_ports(), shape.name, shape.ports);
  }
  return plan;
}

// Every two groups are joined by equally many links. A switch has as many global ports as hosts if it can.
class GlobalLinks {
 public:
  GlobalLinks(const Plan& plan, unsigned ports) : plan_(plan) {
    if (plan.groups == 1) return;
    const unsigned global_ports =
        std::clamp(plan.switch_hosts, plan.fewest_global_ports(), ports - plan.first_global_port());
    parallel_ = plan.group_switches * global_ports / (plan.groups - 1);
  }

  [[nodiscard]] unsigned parallel() const { return parallel_; }

  // The near end of a link. A group's ends are dealt out to its switches in even runs.
  [[nodiscard]] SwitchPort end(unsigned group, unsigned far_group, unsigned link) const {
    const unsigned others = plan_.groups - 1, ends = others * parallel_;
    const unsigned index = link * others + (far_group + others - group) % plan_.groups;
    const unsigned owner = index * plan_.group_switches / ends;
    return port_of(group * plan_.group_switches + owner,
                   plan_.first_global_port() + index - divide_up(owner * ends, plan_.group_switches));
  }

 private:
  Plan plan_;
  unsigned parallel_ = 0;
};

// The outputs of `from` that begin a minimal route to another switch.
std::vector<Port> minimal_ways(const Plan& plan, const GlobalLinks& globals, SwitchId from, SwitchId to) {
  const unsigned group = from / plan.group_switches, far_group = to / plan.group_switches;
  if (group == far_group) return {plan.local_port(from, to)};
  std::vector<Port> ways;
  unsigned least = ~0U;
  for (unsigned link = 0; link < globals.parallel(); ++link) {
    const SwitchPort near = globals.end(group, far_group, link);
    // A switch with a link of its own must use it: packets that were sent here for it may not go local again.
    const unsigned detour =
        (near.id == from ? 0 : 2) + (globals.end(far_group, group, link).id == to ? 0 : 1);
    if (detour > least) continue;
    if (detour < std::exchange(least, detour)) ways.clear();
    ways.push_back(near.id == from ? near.port : plan.local_port(from, near.id));
  }
  return ways;
}

std::vector<Port> routes_from(const Plan& plan, const GlobalLinks& globals, SwitchId from) {
  std::vector<Port> routes, ways;
  routes.reserve(plan.hosts);
  for (HostId host = 0; host < plan.hosts; ++host) {
    const SwitchId to = host / plan.switch_hosts;
    const unsigned seat = host % plan.switch_hosts;
    if (to != from && seat == 0) ways = minimal_ways(plan, globals, from, to);
    routes.push_back(to == from ? seat : ways[(host + from) % ways.size()]);
  }
  return routes;
}

void add_group_links(Network& network, const Plan& plan, const GlobalLinks& globals, unsigned group) {
  const SwitchId first = group * plan.group_switches;
  for (SwitchId one = first; one < first + plan.group_switches; ++one) {
    for (SwitchId other = first; other < one; ++other) {
      add_link(network, {one, plan.local_port(one, other)}, {other, plan.local_port(other, one)});
    }
  }
  for (unsigned other = 0; other < group; ++other) {
    for (unsigned link = 0; link < globals.parallel(); ++link) {
      add_link(network, globals.end(group, other, link), globals.end(other, group, link));
    }
  }
}

}  // namespace

Network build_dragonfly(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts) {
  const Plan plan = make_plan(keys, shape, hosts);
  const GlobalLinks globals(plan, shape.ports);
  Network network{
      .description = fmt::format("dragonfly, {}x{}x{}", plan.groups, plan.group_switches, plan.switch_hosts)};
  for (unsigned group = 0; group < plan.groups; ++group) {
    for (unsigned index = 0; index < plan.group_switches; ++index) {
      const SwitchId id = add_switch(network, fmt::format("group{}.switch{}", group, index), shape);
      network.switches[id].routes = routes_from(plan, globals, id);
    }
    add_group_links(network, plan, globals, group);
  }
  for (HostId host = 0; host < plan.hosts; ++host) {
    add_host(network, port_of(host / plan.switch_hosts, host % plan.switch_hosts));
  }
  set_turns(network, 2, [&](SwitchPort input, unsigned vc, Port output) {
    return vc == 0 && input.port >= plan.first_global_port() && output < plan.first_global_port() ? 1 : 0;
  });
  return network;
}

}  // namespace weir::sim
