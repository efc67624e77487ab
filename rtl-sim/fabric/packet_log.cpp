#include "rtl-sim/fabric/packet_log.hpp"

#include <fmt/core.h>

#include "rtl-sim/engines/describe.hpp"
#include "rtl-sim/fabric/kernel.hpp"
#include "rtl-sim/fabric/run_error.hpp"

namespace weir::sim {

using manager::Peer;

PacketLog::PacketLog(std::FILE* file, const manager::Network& network, Picoseconds cycle)
    : file_(file), network_(network), cycle_(cycle) {
  std::fputs("# weir-packets 1: nanoseconds, from, to, packet\n", file_);
}

std::string PacketLog::name_of(const Peer& end) const {
  if (end.kind == Peer::Kind::host) return fmt::format("host{}", end.id);
  return fmt::format("{}:{}", network_.switches[end.id].name, end.port);
}

void PacketLog::add(std::size_t link, Cycle cycle, const Packet& packet) {
  Peer from{Peer::Kind::host, static_cast<manager::HostId>(link)}, to{Peer::Kind::switch_port};
  if (link < network_.hosts.size()) {
    to.id = network_.hosts[link].id;
    to.port = network_.hosts[link].port;
  } else {
    const std::size_t ports = network_.switches.front().peers.size(), number = link - network_.hosts.size();
    const manager::SwitchPort output{static_cast<manager::SwitchId>(number / ports),
                                     static_cast<manager::Port>(number % ports)};
    from = {Peer::Kind::switch_port, output.id, output.port};
    to = network_.switches[output.id].peers[output.port];
  }
  const std::int64_t time = (cycle * cycle_).count();
  lines_.emplace(std::pair(cycle, link), fmt::format("{}.{:03}\t{}\t{}\t{}\n", time / 1000, time % 1000,
                                                     name_of(from), name_of(to), describe(packet)));
  write_before(simulated_time() / cycle_);
  if (std::ferror(file_) != 0) throw RunError("cannot write the packet log; is the disk full?");
}

void PacketLog::write_before(Cycle cycle) {
  for (; !lines_.empty() && lines_.begin()->first.first < cycle; lines_.erase(lines_.begin()))
    std::fputs(lines_.begin()->second.c_str(), file_);
}

}  // namespace weir::sim
