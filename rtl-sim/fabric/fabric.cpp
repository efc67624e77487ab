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

Directory directory_of(const manager::Network& network) {
  Directory directory{network.placement, std::vector<Rank>(network.hosts.size())};
  for (Rank rank = 0; rank < network.placement.size(); ++rank)
    directory.rank_of_host[network.placement[rank]] = rank;
  return directory;
}

}  // namespace

struct Fabric::Parts {
  Parts(const Platform& platform, const manager::Network& network)
      : medium{platform.switches.cycle,
               std::max<Cycle>(cycles_for(platform.link.latency, platform.switches.cycle), 1)},
        shape(platform.shape()),
        longest_pause(longest_stay + cycles_for(platform.nic.gap, medium.cycle)),
        directory(directory_of(network)),
        management(platform, network, medium, switches, nics) {}

  Medium medium;
  hw::Configuration shape;
  Cycle longest_pause;  // in which no link carries anything, though a NIC or a switch is about to send
  Directory directory;
  std::deque<SwitchDevice> switches;
  std::deque<NicDevice> nics;
  Management management;
};

Fabric::Fabric(const Platform& platform, const manager::Network& network, std::span<Host* const> hosts)
    : parts_(std::make_unique<Parts>(platform, network)) {
  const hw::Configuration& shape = parts_->shape;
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

  for (Rank rank = 0; rank < hosts.size(); ++rank) {
    const auto to_manager = [this, rank](manager::Request request) {
      parts_->management.send(rank, std::move(request));
    };
    NicDevice& nic =
        parts_->nics.emplace_back(parts_->medium, platform, parts_->directory, rank, *hosts[rank], to_manager,
                                  manager::vc_buffer_flits(shape, network.vcs));
    const auto [id, port] = network.hosts[network.placement[rank]];
    nic.links.connect(0, switches[id], port);
    switches[id].links.connect(port, nic, 0);
  }
}

Fabric::~Fabric() = default;

void Fabric::submit(Rank rank, Picoseconds arrives_at, const abi::Command& command, Bytes bytes) {
  parts_->nics[rank].submit(arrives_at, command, bytes);
}

void Fabric::join(Rank rank, Picoseconds arrives_at, const abi::Join& join, const manager::Members& members) {
  parts_->nics[rank].join(arrives_at, join, members);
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
