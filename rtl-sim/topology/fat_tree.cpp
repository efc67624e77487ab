// Fat trees of one to three levels, routed by destination (d-mod-k).
//
// Uplink j of every leaf belongs to plane j. Above the leaves the tree is made of crossbars: one for each pod
// and plane, and with three levels one for each plane and uplink of those. Crossbars that are smaller than a
// switch share one, which saves switches and makes parallel links.
#include <algorithm>

#include "rtl-sim/topology/builders.hpp"
#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {
namespace {

using manager::HostId;
using manager::Network;
using manager::SwitchId;
using manager::SwitchPort;

constexpr unsigned max_levels = 3;

struct Plan {
  unsigned levels, hosts;
  unsigned leaf_hosts, planes, leaves;
  unsigned pod_leaves, pods;  // two levels are one pod
};

unsigned capacity(unsigned levels, unsigned ports, unsigned oversubscription) {
  const unsigned leaf_hosts = ports / (oversubscription + 1) * oversubscription;
  return levels == 1 ? ports : levels == 2 ? leaf_hosts * ports : leaf_hosts * (ports / 2) * ports;
}

unsigned choose_levels(const TopologyKeys& keys, unsigned ports, unsigned hosts) {
  const auto holds = [&](unsigned levels) { return capacity(levels, ports, keys.oversubscription); };
  if (keys.levels > max_levels) {
    reject("topology.levels is {}, but a fat tree has 1 to {} levels (0 picks the fewest)", keys.levels,
           max_levels);
  }
  if (hosts > holds(max_levels)) {
    reject(
        "a fat tree of {}-port switches with topology.oversubscription={} holds at most {} hosts, not {}; "
        "raise switch.ports, or choose another topology.kind",
        ports, keys.oversubscription, holds(max_levels), hosts);
  }
  unsigned fewest = 1;
  while (holds(fewest) < hosts) ++fewest;
  if (keys.levels != 0 && keys.levels < fewest) {
    reject("topology.levels={} holds at most {} hosts on {}-port switches; {} hosts need topology.levels={}",
           keys.levels, holds(keys.levels), ports, hosts, fewest);
  }
  return std::max(keys.levels, fewest);
}

Plan make_plan(const TopologyKeys& keys, unsigned ports, unsigned hosts) {
  const unsigned ratio = keys.oversubscription;
  if (ratio == 0 || ratio >= ports) {
    reject("topology.oversubscription is {}, but {}-port switches allow 1 to {}", ratio, ports, ports - 1);
  }
  Plan plan{.levels = choose_levels(keys, ports, hosts), .hosts = hosts};
  if (plan.levels == 1) return {1, hosts, hosts, 0, 1, 1, 1};

  // Given more levels than the hosts need, leaves and pods shrink until the top level joins two halves.
  plan.leaf_hosts = std::min(ports / (ratio + 1) * ratio, divide_up(hosts, plan.levels == 2 ? 2 : 4));
  plan.planes = divide_up(plan.leaf_hosts, ratio);
  plan.leaves = divide_up(hosts, plan.leaf_hosts);
  const unsigned fewest_pods = plan.levels == 2 ? 1 : std::max(2U, divide_up(plan.leaves, ports / 2));
  plan.pod_leaves = divide_up(plan.leaves, fewest_pods);
  plan.pods = divide_up(plan.leaves, plan.pod_leaves);
  return plan;
}

// Crossbars of one width, dealt out evenly to the fewest switches.
class Tier {
 public:
  Tier(Network& network, const hw::Configuration& shape, const std::string& name, unsigned crossbars,
       unsigned width)
      : first_(network.switches.size()),
        switches_(divide_up(crossbars, shape.ports / width)),
        crossbars_(crossbars),
        width_(width) {
    for (unsigned index = 0; index < switches_; ++index)
      add_switch(network, name + std::to_string(index), shape);
  }

  [[nodiscard]] SwitchPort port(unsigned crossbar, unsigned index) const {
    return port_of(first_ + crossbar % switches_, crossbar / switches_ * width_ + index);
  }

  // Sends the next host out of port `index` of `crossbar`. The other switches never see its packets, but
  // their tables get a way there too.
  void add_route(Network& network, unsigned crossbar, unsigned index) const {
    for (unsigned each = 0; each < switches_; ++each) {
      const SwitchPort output = port(each == crossbar % switches_ ? crossbar : each, index);
      network.switches[output.id].routes.push_back(output.port);
    }
  }

  [[nodiscard]] unsigned crossbars() const { return crossbars_; }

 private:
  SwitchId first_;
  unsigned switches_, crossbars_, width_;
};

void add_leaves(Network& network, const hw::Configuration& shape, const Plan& plan) {
  for (unsigned leaf = 0; leaf < plan.leaves; ++leaf) {
    add_switch(network, fmt::format("leaf{}", leaf), shape);
    for (HostId host = 0; host < plan.hosts; ++host) {
      const bool is_below = host / plan.leaf_hosts == leaf;
      if (is_below) add_host(network, port_of(leaf, host % plan.leaf_hosts));
      network.switches[leaf].routes.push_back(is_below ? host % plan.leaf_hosts
                                                       : plan.leaf_hosts + host % plan.planes);
    }
  }
}

// Which of its plane's cores the packets for a host cross.
unsigned core_of(const Plan& plan, HostId host) { return host / plan.planes % plan.pod_leaves; }

// A spine's crossbars have a port for each leaf of the pod and, below cores, as many uplinks.
Tier add_spines(Network& network, const hw::Configuration& shape, const Plan& plan, unsigned pod) {
  const bool is_top = plan.levels == 2;
  const Tier spines(network, shape, is_top ? "spine" : fmt::format("pod{}.spine", pod), plan.planes,
                    plan.pod_leaves * (is_top ? 1 : 2));
  for (unsigned leaf = pod * plan.pod_leaves; leaf < std::min(plan.leaves, (pod + 1) * plan.pod_leaves);
       ++leaf) {
    for (unsigned plane = 0; plane < plan.planes; ++plane) {
      add_link(network, port_of(leaf, plan.leaf_hosts + plane), spines.port(plane, leaf % plan.pod_leaves));
    }
  }
  for (HostId host = 0; host < plan.hosts; ++host) {
    const unsigned leaf = host / plan.leaf_hosts;
    const bool is_below = leaf / plan.pod_leaves == pod;
    spines.add_route(network, host % plan.planes,
                     is_below ? leaf % plan.pod_leaves : plan.pod_leaves + core_of(plan, host));
  }
  return spines;
}

void add_cores(Network& network, const hw::Configuration& shape, const Plan& plan,
               const std::vector<Tier>& pods) {
  const Tier cores(network, shape, "core", plan.pod_leaves * plan.planes, plan.pods);
  for (unsigned crossbar = 0; crossbar < cores.crossbars(); ++crossbar) {
    for (unsigned pod = 0; pod < plan.pods; ++pod) {
      add_link(network, cores.port(crossbar, pod),
               pods[pod].port(crossbar % plan.planes, plan.pod_leaves + crossbar / plan.planes));
    }
  }
  for (HostId host = 0; host < plan.hosts; ++host) {
    cores.add_route(network, core_of(plan, host) * plan.planes + host % plan.planes,
                    host / plan.leaf_hosts / plan.pod_leaves);
  }
}

}  // namespace

Network build_fat_tree(const TopologyKeys& keys, const hw::Configuration& shape, unsigned hosts) {
  const Plan plan = make_plan(keys, shape.ports, hosts);
  Network network;
  add_leaves(network, shape, plan);
  std::vector<Tier> pods;
  for (unsigned pod = 0; plan.levels > 1 && pod < plan.pods; ++pod) {
    pods.push_back(add_spines(network, shape, plan, pod));
  }
  if (plan.levels == 3) add_cores(network, shape, plan, pods);

  network.description = fmt::format("fat tree, {}", count_of(plan.levels, "level"));
  if (plan.levels > 1 && plan.leaf_hosts != plan.planes) {
    network.description += fmt::format(", {}:{} at the leaves", plan.leaf_hosts, plan.planes);
  }
  return network;
}

}  // namespace weir::sim
