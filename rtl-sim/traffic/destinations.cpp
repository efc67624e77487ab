#include "rtl-sim/traffic/destinations.hpp"

#include <numeric>

#include "rtl-sim/topology/builders.hpp"

namespace weir::traffic {
namespace {

// Sattolo's shuffle makes one cycle through all ranks.
std::vector<Rank> permutation(Rank ranks, Random& random) {
  std::vector<Rank> destinations(ranks);
  std::iota(destinations.begin(), destinations.end(), 0);
  for (Rank last = ranks - 1; last > 0; --last)
    std::swap(destinations[last], destinations[random.below(last)]);
  return destinations;
}

// The sides of a torus that the ranks fill, or else one ring of all ranks.
std::vector<unsigned> rings(const Platform& platform, Rank ranks) {
  const TopologyKeys& keys = platform.topology;
  if (keys.kind != TopologyKind::torus) return {ranks};
  const std::vector<unsigned> sides = sim::torus_sides(keys, platform.shape(), std::max(keys.hosts, ranks));
  return std::reduce(sides.begin(), sides.end(), 1U, std::multiplies()) == ranks ? sides : std::vector{ranks};
}

// Just under half-way round every ring.
std::vector<Rank> tornado(const Platform& platform, Rank ranks) {
  std::vector<Rank> destinations(ranks);
  unsigned stride = 1;
  for (const unsigned side : rings(platform, ranks)) {
    const unsigned steps = std::max((side - 1) / 2, 1U);
    for (Rank rank = 0; rank < ranks; ++rank) destinations[rank] += (rank / stride + steps) % side * stride;
    stride *= side;
  }
  return destinations;
}

}  // namespace

Destinations::Destinations(Pairing pairing, const Platform& platform, Rank ranks, Random random)
    : ranks_(ranks), first_sender_(pairing == Pairing::incast ? 1 : 0) {
  if (pairing == Pairing::permutation) fixed_ = permutation(ranks, random);
  if (pairing == Pairing::incast) fixed_.resize(ranks);
  if (pairing == Pairing::tornado) fixed_ = tornado(platform, ranks);
}

}  // namespace weir::traffic
