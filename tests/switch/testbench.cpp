#include "tests/switch/testbench.hpp"

#include <algorithm>

#include "driver/manager/switch_tables.hpp"
#include "rtl-sim/engines/check_engine.hpp"

namespace weir::test {

Testbench::Testbench(std::string_view configuration)
    : shape(*hw::find_configuration(configuration)),
      engine(sim::make_check_engine(sim::load_switch_model(shape), "under test", *this)),
      sources_(shape.ports, {{}, manager::vc_buffer_flits(shape, 1)}) {
  manager::Switch alone;
  for (unsigned port = 0; port < shape.ports; ++port) alone.routes.push_back(port);
  engine->configure(manager::routing_writes(alone, shape, 1));
}

void Testbench::send(unsigned port, sim::Packet packet) { sources_[port].queue.push_back(std::move(packet)); }

void Testbench::send_message(unsigned from, unsigned to, unsigned flits, std::uint64_t tag) {
  const std::size_t bytes = std::size_t{flits} * sim::flit_bytes(shape);
  sim::Packet packet{
      {.flits = static_cast<std::uint16_t>(flits), .destination = static_cast<std::uint16_t>(to)},
      hw::MessageHeader{.source = static_cast<std::uint16_t>(from), .tag = tag},
      sim::Payload(bytes)};
  for (std::size_t at = 0; at < bytes; ++at) packet.payload.data()[at] = static_cast<std::byte>(tag + at / 7);
  send(from, std::move(packet));
}

void Testbench::install(std::uint16_t entry, const std::vector<unsigned>& children) {
  std::vector<manager::TreeEdge> edges;
  std::vector<manager::PortWindow> windows;
  for (const unsigned port : children) {
    edges.push_back({static_cast<manager::Port>(port), entry});
    windows.push_back({static_cast<manager::Port>(port), entry});
  }
  engine->configure(manager::group_writes(shape, entry, edges, std::nullopt));
  engine->configure(manager::window_writes(shape, entry, windows));
}

void Testbench::run(sim::Cycle cycles) {
  for (const sim::Cycle end = now + cycles; now < end; engine->run_until(++now)) {
    for (unsigned port = 0; port < shape.ports; ++port) {
      Source& source = sources_[port];
      if (source.queue.empty() || source.free_at > now) continue;
      const unsigned flits = source.queue.front().link.flits + 1;
      if (source.queue.front().link.kind != hw::PacketKind::segment) {
        if (source.credits < flits) continue;
        source.credits -= flits;
      }
      source.free_at = now + flits;
      engine->packet(port, now, std::move(source.queue.front()));
      source.queue.pop_front();
    }
  }
}

void Testbench::packet(unsigned port, sim::Cycle cycle, sim::Packet&& packet) {
  if (packet.link.kind != hw::PacketKind::segment && !stalled_sinks[port]) {
    engine->credit(port, cycle + packet.link.flits + 1, {packet.link.vc, packet.link.flits});
  }
  outputs.push_back({port, cycle, std::move(packet)});
}

void Testbench::credit(unsigned port, sim::Cycle /*cycle*/, hw::Credit credit) {
  sources_[port].credits += credit.flits + 1;
}

}  // namespace weir::test
