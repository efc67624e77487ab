#include "rtl-sim/topology/topology.hpp"

#include <numeric>

#include "rtl-sim/topology/builders.hpp"
#include "rtl-sim/topology/wiring.hpp"

namespace weir::sim {

manager::Network build_network(const Platform& platform, Rank ranks, const std::string& placement,
                               std::uint64_t /*seed*/) {
  if (platform.topology.kind != TopologyKind::fat_tree) reject("only fat trees are built so far");
  if (placement != "packed") reject("only packed placement is built so far");
  manager::Network network =
      build_fat_tree(platform.topology, platform.shape(), std::max(ranks, platform.topology.hosts));
  network.placement.resize(ranks);
  std::iota(network.placement.begin(), network.placement.end(), 0);
  return network;
}

}  // namespace weir::sim
