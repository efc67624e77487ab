#include "host-lib/model/flat_times.hpp"

#include <cmath>

#include "host-lib/algorithms/circulant.hpp"
#include "host-lib/algorithms/multiplying.hpp"

namespace weir::host {
namespace {

using enum Collective;

// Adjusted to runs; see Estimate::piece_by_piece().
constexpr double exposed = 0.55, exposed_in_scan = 0.2;

int peers_at(int skip, int range) { return static_cast<int>(divide_up(range - skip, skip)); }

Estimate work(double time) { return {time, time, 0, 0}; }

Estimate circulant_time(const Terrain& terrain, int radix, const Load& load, bool sums) {
  Estimate total;
  int range = terrain.members();
  for (const int skip : circulant_skips(range, radix)) {
    const int peers = peers_at(skip, range);
    const Size bytes = divide_up(load.of(range - skip, terrain.members()), peers);
    total += terrain.exchange(terrain.shifts(skip, peers), peers, std::max(bytes, load.largest), sums);
    // Some members' ranges wrap round.
    if (skip > 1)
      total.time +=
          bytes > longest_joined ? peers * terrain.costs().overhead : terrain.costs().copy_time(bytes);
    range = skip;
  }
  return total.as_one_stage();
}

Estimate multiplying_time(const Terrain& terrain, int radix, const Load& load, bool sums) {
  Estimate total;
  std::vector<int> factors = multiplying_factors(terrain.members(), radix);
  for (int members = terrain.members(); members > 1; factors.pop_back()) {
    const int ranges = std::min(factors.back(), members), skip = static_cast<int>(divide_up(members, ranges));
    const int extra = members % ranges == 0 ? 0 : static_cast<int>(divide_up(members % ranges, skip - 1));
    total += terrain.round(terrain.groups(skip, ranges), ranges - 1 + extra, ranges - 1,
                           sums ? load.bytes : load.of(skip, terrain.members()), sums, true);
    members = skip;
  }
  return (sums ? total.piece_by_piece(exposed) : total).as_one_stage();
}

Estimate ring_time(const Terrain& terrain, int size, Size block, bool sums, int blocks_a_step = 1) {
  if (size < 2) return {};
  const Route route = terrain.ring(size);
  // The blocks of a step follow one another, so only one of them adds its latency.
  const Estimate steps = terrain.exchange(route, 1, block, sums).times(size - 1);
  Estimate all = terrain.exchange(route, (size - 1) * blocks_a_step, block, sums);
  all.time = std::max(blocks_a_step > 1 ? all.time : 0, steps.time);
  return all.as_one_stage();
}

Estimate direct_time(const Terrain& terrain, Size block, bool sums) {
  const int peers = terrain.members() - 1;
  return terrain.exchange(terrain.shifts(1, peers), peers, block, sums).as_one_stage();
}

Estimate groups_time(const Terrain& terrain, const Load& load, Algorithm algorithm, int radix) {
  const int members = terrain.members(), groups = std::max(1, members / radix), lanes = members / groups;
  const bool in_a_ring = algorithm == Algorithm::k_ring;
  const int size = static_cast<int>(divide_up(members, groups));
  if (load.collective == allgather) {
    const Size block = load.of(1, members);
    const Estimate handed = size > lanes ? terrain.fan_in(terrain.star(1, size), 1, block) : Estimate{};
    return handed + ring_time(terrain.across_groups(groups), groups, block * (size - lanes + 1), false) +
           ring_time(terrain, size, block, false, groups);
  }
  return lanes_time(terrain, load, size, lanes, in_a_ring) +
         flat_time(terrain.across_groups(groups), {load.collective, divide_up(load.bytes, lanes)}, algorithm,
                   in_a_ring ? members : radix);
}

// A member is a leaf in one tree, and has two children in the other.
Estimate twin_tree_time(const Terrain& terrain, const Load& load) {
  const Size half = divide_up(load.bytes, 2);
  const bool sums = load.collective == reduce;
  const int members = terrain.members();
  Estimate total;
  for (int skip = 1; skip < members; skip *= 2) {
    const Route route = terrain.star(skip, std::min(2, std::max(1, members / skip)));
    const int children = 2 * skip < members || sums ? 2 : 1;
    total += sums ? terrain.fan_in(route, children, half, true) : terrain.fan_out(route, children, half);
  }
  const Route far = terrain.shifts(std::max(1, members / 4), 1);
  Route route = terrain.star(1, members);
  route.load = std::max(route.load, std::sqrt(far.load));
  const Estimate busiest = terrain.exchange(route, 2, half, sums);
  return {total.time + (sums ? 0 : busiest.wire / 2), busiest.cpu, busiest.wire, total.turn};
}

Estimate scan_time(const Terrain& terrain, const Load& load, Algorithm algorithm, int radix) {
  const int members = terrain.members();
  if (algorithm == Algorithm::pairwise) {
    const Size block = divide_up(load.bytes, members);
    return direct_time(terrain, block, true) + direct_time(terrain, block, false);
  }
  Estimate total;
  for (const int skip : powers_below(members, radix)) {
    const int peers = std::min(radix - 1, peers_at(skip, members));
    // In a late round, those that have the most to receive have nobody left to send to.
    total += terrain.round(terrain.shifts(skip, peers), peers, peers, load.bytes, true,
                           3 * peers * skip < 2 * members);
    if (load.collective != exscan) continue;
    if (skip == 1) total += work(terrain.costs().copy_time(load.bytes));
    if (skip > 1 && skip * (radix + 1) < members) total += work(terrain.costs().reduce * load.bytes);
  }
  return total.piece_by_piece(exposed_in_scan).as_one_stage();
}

// Each segment goes up to the root and down again. Stream windows start a trip later than a group's own
// slots.
Estimate switch_time(const Terrain& terrain, const Load& load) {
  const Costs& costs = terrain.costs();
  const int members = terrain.members();
  const double depth = terrain.pattern(1, members).tree_depth;
  const double alus = load.collective == barrier || load.collective == bcast || load.collective == scatter
                          ? 0
                          : std::max(std::ceil(std::log2(members)), depth);
  const double trip =
      2 * depth * costs.link_latency + (2 * depth - 1) * costs.unit_latency + alus * costs.alu_latency;

  const Size block = load.of(1, members);
  const bool gives_block = load.collective == gather || load.collective == allgather;
  const bool takes_block = load.collective == scatter || load.collective == reduce_scatter;
  const double cpu = 2 * costs.overhead + costs.copy_time(gives_block ? block : load.bytes) +
                     costs.copy_time(takes_block ? block : load.bytes);
  const double windows =
      static_cast<double>(load.bytes) / static_cast<double>(costs.window_slots * costs.packet_bytes);
  const double wire = std::max(costs.wire_time(load.bytes) / (1 - costs.headroom),
                               (windows - 1) * (trip + costs.wire_time(costs.packet_bytes)));
  const double time = cpu + 2 * costs.nic_latency + trip + wire + costs.flit_time;
  return {time, cpu, std::max(wire, trip), time};
}

}  // namespace

Size Load::of(int count, int members) const {
  if (largest == 0 || members == 1) return divide_up(bytes, members) * count;
  return largest + divide_up(std::max<Size>(0, bytes - largest), members - 1) * (count - 1);
}

Estimate tree_time(const Terrain& terrain, const std::vector<int>& spans, Way way, const Load& load,
                   bool in_blocks) {
  Estimate total;
  int range = terrain.members();
  double root_turn = 0;
  for (const int span : spans) {
    const int children = peers_at(span, range);
    const Size bytes = in_blocks ? divide_up(load.of(range - span, terrain.members()), children) : load.bytes;
    const Route route = terrain.star(span, children + 1);
    const Estimate level = way == Way::down ? terrain.fan_out(route, children, bytes)
                                            : terrain.fan_in(route, children, bytes, way == Way::reducing);
    total += level;
    root_turn += level.turn;
    range = span;
  }
  // A parent sends level by level, but expects all its children at once.
  if (way == Way::down || in_blocks) total.turn = root_turn;
  // The pieces of a scatter are for different children, the last of which waits for them all.
  return way == Way::down && in_blocks ? total : total.piece_by_piece(exposed);
}

Estimate lanes_time(const Terrain& terrain, const Load& load, int size, int lanes, bool in_a_ring) {
  const Size lane = divide_up(load.bytes, lanes);
  const auto among_all = [&](bool sums) {
    if (in_a_ring) return ring_time(terrain, size, lane, sums);
    return terrain.exchange(terrain.groups(1, size), size - 1, lane, sums).as_one_stage();
  };
  const Route star = terrain.star(1, size);
  return (load.collective == bcast ? terrain.fan_out(star, lanes - 1, lane) : among_all(true)) +
         (load.collective == reduce ? terrain.fan_in(star, lanes - 1, lane) : among_all(false));
}

Estimate flat_time(const Terrain& terrain, const Load& load, Algorithm algorithm, int radix) {
  const int members = terrain.members();
  if (members == 1) return {};
  radix = std::clamp(radix, 2, members);
  if (algorithm == Algorithm::offload) return switch_time(terrain, load);
  if (algorithm == Algorithm::twin_tree) return twin_tree_time(terrain, load);
  if (algorithm == Algorithm::k_ring || algorithm == Algorithm::dividing) {
    return groups_time(terrain, load, algorithm, radix);
  }
  if (is_scan(load.collective)) return scan_time(terrain, load, algorithm, radix);

  const bool is_circulant = algorithm == Algorithm::circulant, is_tree = algorithm == Algorithm::k_nomial;
  const auto tree = [&](Way way, bool in_blocks) {
    return tree_time(terrain, (is_circulant ? circulant_skips : powers_below)(members, radix), way, load,
                     in_blocks);
  };
  const auto circulant = [&](bool sums) { return circulant_time(terrain, radix, load, sums); };
  switch (load.collective) {
    case barrier:
      return circulant(false);
    case bcast:
      return is_tree ? tree(Way::down, false)
                     : tree(Way::down, true) + multiplying_time(terrain, radix, load, false);
    case reduce:
      return is_tree ? tree(Way::reducing, false) : circulant(true) + tree(Way::up, true);
    case allreduce:
      if (is_tree) return tree(Way::reducing, false) + tree(Way::down, false);
      return is_circulant ? circulant(true) + circulant(false) : multiplying_time(terrain, radix, load, true);
    case gather:
      return tree(Way::up, true);
    case scatter:
      return tree(Way::down, true);
    case allgather:
      if (is_tree) return tree(Way::up, true) + tree(Way::down, false);
      return is_circulant ? circulant(false) : multiplying_time(terrain, radix, load, false);
    default:
      if (is_tree) return tree(Way::reducing, false) + tree(Way::down, true);
      if (algorithm == Algorithm::ring) return ring_time(terrain, members, load.of(1, members), true);
      return is_circulant ? circulant(true) : direct_time(terrain, load.of(1, members), true);
  }
}

Estimate alltoall_time(const Terrain& terrain, Size block, Algorithm algorithm, int radix) {
  const Costs& costs = terrain.costs();
  const int members = terrain.members();
  radix = std::min(radix, members);
  // Blocks are bundled one by one.
  const auto bundling = [&](Size blocks) {
    return work(static_cast<double>(blocks) * costs.copy_time(block));
  };
  if (algorithm == Algorithm::pairwise) {
    // One shift at a time has no flows that cross, but meets each one's worst link.
    const int samples = std::min(4, members - 1);
    Estimate one_by_one;
    for (int sample = 0; sample < samples; ++sample) {
      const Route route = terrain.shifts(1 + (2 * sample + 1) * (members - 1) / (2 * samples), 1);
      one_by_one += terrain.exchange(route, 1, block).times((members - 1.0) / samples);
    }
    if (radix == 2) return one_by_one;
    Estimate all = direct_time(terrain, block, false);
    const auto batches = static_cast<double>(divide_up(members - 1, radix - 1));
    all.time = block > costs.eager_bytes
                   ? terrain.exchange(terrain.shifts(1, members - 1), radix - 1, block).time * batches
                   : std::max(all.time, one_by_one.time / (radix - 1));
    return all;
  }
  if (algorithm == Algorithm::two_phase) {
    const int groups = static_cast<int>(divide_up(members, radix));
    // The members of a short last group carry more.
    const int places = static_cast<int>(divide_up(radix, members - (groups - 1) * radix));
    Estimate total = bundling(members * (1 + places));
    if (radix > 1) total += terrain.exchange(terrain.groups(1, radix), radix - 1, block * groups);
    if (groups == 1) return total;
    return total + terrain.round(terrain.shifts(radix, groups - 1), places * groups - 1, groups - 1,
                                 block * (places > 1 ? divide_up(radix, places) : radix), false, true);
  }
  Estimate total = bundling(members);
  for (const int power : powers_below(members, radix)) {
    const int peers = std::min(radix - 1, peers_at(power, members));
    const Size period = Size{power} * radix;
    const Size moving = members - (members / period * power + std::min<Size>(members % period, power));
    if (moving > peers) total += bundling(moving);
    total += terrain.exchange(terrain.shifts(power, peers), peers, block * divide_up(moving, peers));
  }
  return total;
}

}  // namespace weir::host
