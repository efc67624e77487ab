#include "host-lib/model/predict.hpp"

#include "host-lib/algorithms/task.hpp"

namespace weir::host {
namespace {

using enum Collective;

// The work of algorithms/leaders.cpp on a host.
class OnHost {
 public:
  OnHost(const Costs& costs, const Placement& placement, const Method& method)
      : terrain_(Terrain::on_host(costs, placement, method.cutting)),
        method_(method),
        spans_(powers_below(placement.most(), method.host_radix)) {}

  [[nodiscard]] Estimate tree(Way way, Size bytes, bool in_blocks = false) const {
    return tree_time(terrain_, spans_, way, {bcast, bytes}, in_blocks);
  }

  [[nodiscard]] Estimate combine(Size bytes) const {
    if (method_.sharing == Sharing::leaders) return tree(Way::reducing, bytes);
    return flat_time(terrain_, {reduce_scatter, bytes}, Algorithm::pairwise, 2) + tree(Way::up, bytes, true);
  }

  [[nodiscard]] Estimate scan(const Load& load) const {
    const bool slices = method_.sharing == Sharing::slices;
    const double folding = terrain_.costs().reduce * static_cast<double>(load.bytes);
    return Estimate{folding, folding} + flat_time(terrain_, load,
                                                  slices ? Algorithm::pairwise : Algorithm::dissemination,
                                                  method_.host_radix);
  }

 private:
  Terrain terrain_;
  const Method& method_;
  std::vector<int> spans_;
};

// The leader has only to offer a long vector, and the others copy it while the leader goes on.
Estimate beside_leader(Estimate leader, const Estimate& spread) {
  const double cpu = leader.cpu;
  leader += spread;
  leader.cpu = std::max(cpu + spread.cpu / 2, spread.cpu);
  return leader;
}

double leaders_time(const Costs& costs, const Placement& placement, const Load& whole, Size segments,
                    const Method& method) {
  const OnHost host(costs, placement, method);
  const Size bytes = divide_up(whole.bytes, segments), own = whole.of(placement.most(), placement.members());
  const Load load{is_scan(whole.collective) ? exscan : whole.collective, bytes, whole.largest > 0 ? own : 0};
  const Estimate across = flat_time(Terrain::across_hosts(costs, placement, method.cutting, 1), load,
                                    method.algorithm, method.radix);
  // Members that get no result are told how the switches answered.
  const double told =
      method.algorithm == Algorithm::offload ? placement.most() * costs.overhead + costs.shared_latency : 0;
  switch (whole.collective) {
    case barrier:
      return (host.tree(Way::up, 0) + across + host.tree(Way::down, 0)).time;
    case bcast:
      return beside_leader(across, host.tree(Way::down, bytes)).pipelined(segments);
    case reduce:
      return (host.combine(bytes) + across).pipelined(segments) + told;
    case allreduce:
      return beside_leader(host.combine(bytes) + across, host.tree(Way::down, bytes)).pipelined(segments);
    case gather:
      return host.tree(Way::up, own, true).time + across.pipelined(segments) + told;
    case scatter:
      return across.pipelined(segments) + host.tree(Way::down, own, true).time;
    case reduce_scatter:
      return (host.combine(bytes) + across).pipelined(segments) + host.tree(Way::down, own, true).time;
    case allgather: {
      // Pieces spread on the host while later ones are still on their way.
      const Size pieces = method.cutting.on_host ? method.cutting.pieces(bytes) : 1;
      const Estimate spread = host.tree(Way::down, bytes),
                     last = host.tree(Way::down, divide_up(bytes, pieces));
      const double rest = pieces == 1 ? beside_leader(across, spread).pipelined(segments)
                                      : std::max(across.time + last.time + (spread.time - last.time) / 4,
                                                 across.time / 4 + spread.time);
      return host.tree(Way::up, own, true).time + rest;
    }
    default:
      return (host.combine(bytes) + across + host.scan({whole.collective, bytes})).pipelined(segments);
  }
}

double blocks_time(const Terrain& terrain, const Placement& placement, const Load& load,
                   const Method& method) {
  const int members = terrain.members();
  const Size block = divide_up(load.bytes, members);
  if (method.algorithm == Algorithm::linear) {
    return tree_time(terrain, {1}, load.collective == gatherv ? Way::up : Way::down, load, true).time;
  }
  const int radix = method.radix * (method.algorithm == Algorithm::two_phase ? placement.most() : 1);
  if (load.collective == alltoall || method.algorithm == Algorithm::pairwise) {
    return alltoall_time(terrain, block, method.algorithm, radix).time;
  }
  const double slots = alltoall_time(terrain, method.segment, method.algorithm, radix).time;
  // A vote travels beside the blocks, and costs only its leader's processor.
  const double vote = method.quorum > 0 ? 2 * placement.most() * terrain.costs().overhead : 0;
  if (block <= method.segment) return vote + slots + 2 * members * terrain.costs().copy_time(block);
  return (method.quorum > 0 ? vote : slots) +
         alltoall_time(terrain, block, Algorithm::pairwise, members).time;
}

}  // namespace

Load load_of(const Problem& problem) {
  return {family_of(problem.collective), problem.bytes,
          problem.lengths.empty() ? 0 : *std::ranges::max_element(problem.lengths)};
}

double predict(const Costs& costs, const Placement& placement, const Load& load, const Method& method) {
  const Terrain flat = Terrain::flat(costs, placement, method.cutting);
  if (load.collective == alltoall || has_private_lengths(load.collective)) {
    return blocks_time(flat, placement, load, method);
  }
  const bool is_cut = method.segment > 0 && is_segmented(load.collective, method.algorithm, method.sharing);
  const Size segments = is_cut ? std::max<Size>(1, divide_up(load.bytes, method.segment)) : 1;
  const Load segment{load.collective, divide_up(load.bytes, segments), load.largest};
  if (method.sharing == Sharing::flat) {
    return flat_time(flat, segment, method.algorithm, method.radix).pipelined(segments);
  }
  if (method.sharing != Sharing::lanes) return leaders_time(costs, placement, load, segments, method);

  const int lanes = placement.fewest();
  return (lanes_time(Terrain::on_host(costs, placement, method.cutting), segment, placement.most(), lanes,
                     false) +
          flat_time(Terrain::across_hosts(costs, placement, method.cutting, lanes),
                    {load.collective, divide_up(segment.bytes, lanes)}, method.algorithm, method.radix))
      .pipelined(segments);
}

}  // namespace weir::host
