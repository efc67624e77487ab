#include "rtl-sim/fabric/fabric.hpp"

#include <deque>

#include "driver/manager/switch_tables.hpp"
#include "rtl-sim/engines/check_engine.hpp"
#include "rtl-sim/engines/fast/fast_engine.hpp"
#include "rtl-sim/fabric/kernel.hpp"
#include "rtl-sim/fabric/management.hpp"

namespace weir::sim {
namespace {

// Longer than a packet that is free to move stays inside a switch.
constexpr Cycle longest_stay = 128;

constexpr Cycle router_latency = 6;

// Samples a few sources: the networks that are built look alike from every host, and a graph nearly does.
Cycle longest_round_trip(const manager::Network& network, Cycle link_latency) {
  constexpr std::size_t sources = 8;
  Cycle most = 1;
  for (std::size_t site = 0; site < network.sites.size(); site += network.sites.size() / sources + 1) {
    for (const manager::HostId destination : network.sites) {
      Cycle switches = 0;
      manager::Peer at{manager::Peer::Kind::switch_port, network.hosts[network.sites[site]].id};
      for (; at.kind == manager::Peer::Kind::switch_port; ++switches)
        at = network.switches[at.id].peers[network.switches[at.id].routes[destination]];
      most = std::max(most, switches);
    }
  }
  return 2 * (most * (link_latency + router_latency) + link_latency + 1);
}

Surroundings surroundings_of(const Platform& platform, const manager::Network& network, Cycle link_latency) {
  std::vector<Rank> site_of_host(network.hosts.size());
  for (Rank site = 0; site < network.sites.size(); ++site) site_of_host[network.sites[site]] = site;
  return {platform,
          network,
          platform.shape(),
          std::move(site_of_host),
          longest_round_trip(network, link_latency),
          Fabric::lookahead(platform, network)};
}

}  // namespace

struct Fabric::Parts {
  Parts(const Platform& platform, const manager::Network& network)
      : medium{platform.switches.cycle,
               std::max<Cycle>(cycles_for(platform.link.latency, platform.switches.cycle), 1)},
        longest_pause(longest_stay + cycles_for(platform.nic.gap, medium.cycle)),
        surroundings(surroundings_of(platform, network, medium.latency)),
        management(platform, network, medium, switches, nics) {}

  NicDevice& nic_of(Rank rank) { return nics[rank / surroundings.network.ranks_per_host]; }

  Medium medium;
  Cycle longest_pause;  // in which no link carries anything, though a NIC or a switch is about to send
  Surroundings surroundings;
  std::deque<SwitchDevice> switches;
  std::deque<NicDevice> nics;
  Management management;
};

Fabric::Fabric(const Platform& platform, const manager::Network& network, std::span<Host* const> hosts)
    : parts_(std::make_unique<Parts>(platform, network)) {
  const hw::Configuration& shape = parts_->surroundings.shape;
  const Engine engine = platform.run.engine;
  const SwitchModel* rtl =
      engine == Engine::fast ? nullptr : &load_switch_model(shape, platform.switches.model);
  auto& switches = parts_->switches;
  for (const manager::Switch& target : network.switches) {
    switches.emplace_back(parts_->medium, shape.ports, [&](Ports& outputs) {
      if (engine == Engine::check) return make_check_engine(*rtl, target.name, outputs);
      return engine == Engine::rtl ? rtl->make(outputs) : make_fast_engine(shape, outputs);
    });
    switches.back().engine->configure(manager::routing_writes(target, shape, network.vcs));
  }
  for (std::size_t id = 0; id < switches.size(); ++id) {
    const std::vector<manager::Peer>& peers = network.switches[id].peers;
    for (unsigned port = 0; port < peers.size(); ++port) {
      if (peers[port].kind != manager::Peer::Kind::switch_port) continue;
      switches[id].links.connect(port, switches[peers[port].id], peers[port].port);
    }
  }

  const ToManager to_manager = [this](Rank rank, manager::Request request) {
    parts_->management.send(rank, std::move(request));
  };
  for (unsigned site = 0; site < network.sites.size(); ++site) {
    const std::span own = hosts.first(std::min<std::size_t>(hosts.size(), network.ranks_per_host));
    hosts = hosts.subspan(own.size());
    NicDevice& nic = parts_->nics.emplace_back(parts_->medium, parts_->surroundings, site, own, to_manager,
                                               manager::vc_buffer_flits(shape, network.vcs));
    const auto [id, port] = network.hosts[network.sites[site]];
    nic.links.connect(0, switches[id], port);
    switches[id].links.connect(port, nic, 0);
  }
}

Fabric::~Fabric() = default;

Picoseconds Fabric::lookahead(const Platform& platform, const manager::Network& network) {
  if (network.ranks_per_host == 1) return platform.nic.latency;
  return std::clamp(platform.host.shared_latency / 2, platform.switches.cycle, platform.nic.latency);
}

void Fabric::submit(Rank rank, Picoseconds posted_at, const abi::Command& command, Bytes bytes) {
  parts_->nic_of(rank).submit(rank, posted_at, command, bytes);
}

void Fabric::join(Rank rank, Picoseconds posted_at, const abi::Join& join, const manager::Members& members) {
  parts_->nic_of(rank).join(rank, posted_at, join, members);
}

bool Fabric::is_moving() const {
  const Medium& medium = parts_->medium;
  return medium.busy_until >= 0 &&
         simulated_time() / medium.cycle <= medium.busy_until + parts_->longest_pause;
}

FabricCounters Fabric::counters() const {
  const manager::Usage usage = parts_->management.usage();
  FabricCounters counters{.packets = parts_->medium.packets,
                          .groups_installed = usage.installed,
                          .groups_left = usage.live,
                          .take_overs = usage.take_overs};
  for (const SwitchDevice& device : parts_->switches)
    counters.switch_cycles += device.engine->clocked_cycles();
  return counters;
}

}  // namespace weir::sim
