// A line for each packet on each link, in the order of time.
#pragma once

#include <cstdio>
#include <map>
#include <string>

#include "driver/manager/network.hpp"
#include "rtl-sim/engines/packet.hpp"

namespace weir::sim {

class PacketLog {
 public:
  PacketLog(std::FILE* file, const manager::Network& network, Picoseconds cycle);
  PacketLog(const PacketLog&) = delete;
  PacketLog& operator=(const PacketLog&) = delete;
  ~PacketLog() { write_before(never); }

  // Throws RunError if the file takes no more.
  void add(std::size_t link, Cycle cycle, const Packet& packet);

 private:
  [[nodiscard]] std::string name_of(const manager::Peer& end) const;
  void write_before(Cycle cycle);

  std::FILE* file_;
  const manager::Network& network_;
  Picoseconds cycle_;
  std::map<std::pair<Cycle, std::size_t>, std::string> lines_;  // switches run a little ahead of the present
};

}  // namespace weir::sim
