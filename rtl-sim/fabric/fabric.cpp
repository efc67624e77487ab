#include "rtl-sim/fabric/fabric.hpp"

#include <deque>
#include <numeric>

#include "congestion/fair_share.hpp"
#include "rtl-sim/design/design.hpp"
#include "rtl-sim/engines/build_model.hpp"
#include "rtl-sim/engines/check_engine.hpp"
#include "rtl-sim/engines/fast/fast_engine.hpp"
#include "rtl-sim/engines/recorder.hpp"
#include "rtl-sim/fabric/kernel.hpp"
#include "rtl-sim/fabric/management.hpp"

namespace weir::sim {
namespace {

using manager::Network;
using manager::Peer;

// Longer than a packet that is free to move stays inside a switch.
constexpr Cycle longest_stay = 128;

// Samples a few sources: the networks that are built look alike from every host, and a graph nearly does.
Cycle longest_round_trip(const Network& network, Cycle link_latency) {
  constexpr std::size_t sources = 8;
  Cycle most = 1;
  for (std::size_t site = 0; site < network.sites.size(); site += network.sites.size() / sources + 1) {
    for (const manager::HostId destination : network.sites) {
      Cycle switches = 0;
      network.follow(network.sites[site], destination, [&](manager::SwitchPort /*output*/) { ++switches; });
      most = std::max(most, switches);
    }
  }
  return 2 * (most * (link_latency + router_latency) + link_latency + 1);
}

Surroundings surroundings_of(const Platform& platform, const Network& network, Cycle link_latency,
                             Observer* observer) {
  std::vector<Rank> site_of_host(network.hosts.size());
  for (Rank site = 0; site < network.sites.size(); ++site) site_of_host[network.sites[site]] = site;
  return {platform,
          network,
          platform.shape(),
          std::move(site_of_host),
          longest_round_trip(network, link_latency),
          Fabric::lookahead(platform, network),
          observer};
}

}  // namespace

struct Fabric::Parts {
  Parts(const Platform& chosen, const Network& wired, const Observation& observation)
      : platform(chosen),
        network(wired),
        keeps_links(observation.links),
        medium{chosen.switches.cycle,
               std::max<Cycle>(cycles_for(chosen.link.latency, chosen.switches.cycle), 1)},
        surroundings(surroundings_of(chosen, wired, medium.latency, observation.observer)),
        management(chosen, wired, medium, switches, nics) {}

  void add_switches(const Recorders& recorders);
  void add_nics(std::span<Host* const> hosts);
  void add_monitors();
  void add_errors();
  void add_background();
  [[nodiscard]] std::vector<LinkFigures> link_figures() const;

  NicDevice& nic_of(Rank rank) { return nics[rank / network.ranks_per_host]; }

  const Platform& platform;
  const Network& network;
  bool keeps_links;
  Medium medium;
  Surroundings surroundings;
  std::unique_ptr<PacketLog> log;
  std::deque<SwitchDevice> switches;
  std::deque<NicDevice> nics;  // by site
  Management management;
};

const SwitchModel* prepare_model(const Platform& platform) {
  if (platform.run.engine == Engine::fast) return nullptr;
  const std::string& file = platform.switches.model;
  return file.empty() ? &model_of(platform.design()) : &load_switch_model(platform.shape(), file);
}

void Fabric::Parts::add_switches(const Recorders& recorders) {
  const hw::Configuration& shape = surroundings.shape;
  const Engine engine = platform.run.engine;
  const SwitchModel* rtl = prepare_model(platform);
  CustomUnits custom;
  for (const design::CustomOperator& each : platform.design().custom)
    custom.push_back({host::Twin(design::twin_library(each)), each.latency});
  const std::uint16_t capacity = congestion::capacity_within(platform.congestion.headroom);
  for (manager::SwitchId id = 0; id < network.switches.size(); ++id) {
    const manager::Switch& target = network.switches[id];
    const auto make = [&](Ports& outputs) {
      if (engine == Engine::check) return make_check_engine(*rtl, target.name, outputs, custom);
      return engine == Engine::rtl ? rtl->make(outputs) : make_fast_engine(shape, outputs, custom);
    };
    const SwitchDevice& device = switches.emplace_back(medium, shape.ports, [&](Ports& outputs) {
      return recorders.contains(id) ? make_recorded_engine(make, *recorders.at(id), outputs) : make(outputs);
    });
    device.engine->configure(manager::routing_writes(target, shape, network.vcs));
    device.engine->configure(manager::capacity_writes(shape, network.link_from({id, 0}), capacity));
  }
  for (std::size_t id = 0; id < switches.size(); ++id) {
    const std::vector<Peer>& peers = network.switches[id].peers;
    for (unsigned port = 0; port < peers.size(); ++port) {
      if (peers[port].kind == Peer::Kind::switch_port)
        switches[id].links.connect(port, switches[peers[port].id], peers[port].port);
    }
  }
}

void Fabric::Parts::add_nics(std::span<Host* const> hosts) {
  const ToManager to_manager = [this](Rank rank, manager::Request request) {
    management.send(rank, std::move(request));
  };
  for (unsigned site = 0; site < network.sites.size(); ++site) {
    const std::span own = hosts.first(std::min<std::size_t>(hosts.size(), network.ranks_per_host));
    hosts = hosts.subspan(own.size());
    NicDevice& nic = nics.emplace_back(medium, surroundings, site, own, to_manager,
                                       manager::vc_buffer_flits(surroundings.shape, network.vcs));
    const auto [id, port] = network.hosts[network.sites[site]];
    nic.links.connect(0, switches[id], port);
    switches[id].links.connect(port, nic, 0);
  }
}

void Fabric::Parts::add_monitors() {
  for (manager::SwitchId id = 0; id < switches.size(); ++id) {
    switches[id].links.monitor =
        std::make_unique<Monitor>(surroundings, log.get(), network.link_from({id, 0}),
                                  surroundings.shape.ports, network.switches[id].routes);
  }
  for (std::size_t site = 0; site < nics.size(); ++site) {
    nics[site].links.monitor = std::make_unique<Monitor>(surroundings, log.get(), network.sites[site], 1,
                                                         std::span<const manager::Port>());
  }
}

void Fabric::Parts::add_errors() {
  Random seeds(~network.seed);
  const auto damage = [&](Links& links, std::size_t ports) {
    links.errors =
        std::make_unique<LinkErrors>(platform.link.packet_error_rate, medium.latency, ports, seeds);
  };
  for (SwitchDevice& device : switches) damage(device.links, surroundings.shape.ports);
  for (NicDevice& device : nics) damage(device.links, 1);
}

void Fabric::Parts::add_background() {
  std::vector<std::size_t> order(network.background.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t flow) { return network.background[flow].start; });
  for (const std::size_t flow : order) nics[network.background[flow].source].send_background(flow);
}

std::vector<LinkFigures> Fabric::Parts::link_figures() const {
  std::vector<LinkFigures> links;
  const auto add = [&](const Links& outputs, const Peer& from, const Peer& to) {
    LinkFigures& link = links.emplace_back(outputs.monitor->figures(from.port));
    link.from = from;
    link.to = to;
  };
  for (std::size_t site = 0; site < nics.size(); ++site) {
    const auto [id, port] = network.hosts[network.sites[site]];
    add(nics[site].links, {Peer::Kind::host, network.sites[site]}, {Peer::Kind::switch_port, id, port});
  }
  for (manager::SwitchId id = 0; id < switches.size(); ++id) {
    const std::vector<Peer>& peers = network.switches[id].peers;
    for (std::size_t port = 0; port < peers.size(); ++port) {
      if (peers[port].kind != Peer::Kind::nothing)
        add(switches[id].links, {Peer::Kind::switch_port, id, static_cast<manager::Port>(port)}, peers[port]);
    }
  }
  return links;
}

Fabric::Fabric(const Platform& platform, const Network& network, std::span<Host* const> hosts,
               const Observation& observation)
    : parts_(std::make_unique<Parts>(platform, network, observation)) {
  parts_->add_switches(observation.recorders);
  parts_->add_nics(hosts);
  if (platform.link.packet_error_rate != 0) parts_->add_errors();
  if (observation.packet_log != nullptr)
    parts_->log = std::make_unique<PacketLog>(observation.packet_log, network, platform.switches.cycle);
  if (observation.links || observation.observer != nullptr || parts_->log ||
      congestion::make_marker(parts_->surroundings.control_of(0))) {
    parts_->add_monitors();
  }
  if (observation.links) parts_->management.keep_trees(network);
  parts_->add_background();
}

Fabric::~Fabric() = default;

Picoseconds Fabric::lookahead(const Platform& platform, const Network& network) {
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
  const Cycle longest_pause = longest_stay + cycles_for(parts_->platform.nic.gap, medium.cycle);
  return parts_->surroundings.undelivered != 0 ||
         (medium.busy_until >= 0 && simulated_time() / medium.cycle <= medium.busy_until + longest_pause);
}

// Messages are counted. A segment waits for nothing but its turns in a switch, so a long silence rules one
// out.
std::optional<Picoseconds> Fabric::only_background_from() const {
  const Surroundings& all = parts_->surroundings;
  if (all.background.empty() || all.undelivered != 0) return std::nullopt;
  const Cycle longest_wait = Cycle{32} * all.shape.ports * (all.shape.packet_flits + 1);
  const Picoseconds from = (parts_->medium.busy_until + longest_wait) * parts_->medium.cycle;
  if (from <= simulated_time() + parts_->medium.cycle &&
      std::ranges::any_of(parts_->nics, &NicDevice::has_work_for_ranks))
    return std::nullopt;
  return from;
}

FabricCounters Fabric::counters() const {
  const manager::Usage usage = parts_->management.usage();
  FabricCounters counters{.packets = parts_->medium.packets,
                          .flits = parts_->medium.flits,
                          .control_packets = parts_->medium.control_packets,
                          .groups_installed = usage.installed,
                          .groups_left = usage.live,
                          .take_overs = usage.take_overs,
                          .trees = parts_->management.trees(),
                          .background = parts_->surroundings.background};
  const auto replays = [](const Links& links) { return links.errors ? links.errors->replays() : 0; };
  for (const SwitchDevice& device : parts_->switches) {
    counters.switch_cycles += device.engine->clocked_cycles();
    counters.replays += replays(device.links);
  }
  for (const NicDevice& device : parts_->nics) counters.replays += replays(device.links);
  if (parts_->keeps_links) counters.links = parts_->link_figures();
  return counters;
}

}  // namespace weir::sim
