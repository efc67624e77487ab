// Networks for tests, and plain ways to look at them.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "driver/manager/network.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::test {

// The same numbers on every machine.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  unsigned below(std::size_t bound) { return engine_() % bound; }
  unsigned between(unsigned least, unsigned most) { return least + below(most - least + 1); }

  // `count` different numbers below `bound`, in any order.
  std::vector<std::uint32_t> sample(unsigned count, unsigned bound);

 private:
  std::mt19937_64 engine_;
};

// The standard switch with another count of ports and room for 16,384 hosts.
hw::Configuration switch_with(unsigned ports);

// With a rank on each host, in order.
manager::Network build(const TopologyKeys& keys, unsigned ports, Rank ranks);
manager::Network build_from_text(const std::string& graph, const hw::Configuration& shape, Rank ranks = 1);

// The text of a connected graph with at least two hosts.
std::string random_graph(Dice& dice, unsigned switches, unsigned ports);

manager::Network random_network(Dice& dice, TopologyKind kind);

// The outputs that a packet takes, the last leading to `to`. Throws if it does not get there.
std::vector<manager::SwitchPort> route(const manager::Network& network, manager::HostId from,
                                       manager::HostId to);

// Links between every two switches, by Floyd and Warshall.
std::vector<std::vector<unsigned>> all_distances(const manager::Network& network);

}  // namespace weir::test
