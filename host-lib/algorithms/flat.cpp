#include "host-lib/algorithms/flat.hpp"

#include <algorithm>

#include "host-lib/algorithms/circulant.hpp"
#include "host-lib/algorithms/dissemination.hpp"
#include "host-lib/algorithms/lanes.hpp"
#include "host-lib/algorithms/multiplying.hpp"
#include "host-lib/algorithms/pairwise.hpp"
#include "host-lib/algorithms/rings.hpp"
#include "host-lib/algorithms/trees.hpp"

namespace weir::host {
namespace {

class Flat {
 public:
  Flat(Builder& builder, const Task& task, Algorithm algorithm, int radix)
      : builder_(builder), task_(task), team_(task.team), algorithm_(algorithm), radix_(radix) {}

  void run() {
    if (algorithm_ == Algorithm::offload) return offload();
    if (algorithm_ == Algorithm::twin_tree) return in_twin_trees();
    const bool has_rings = algorithm_ == Algorithm::k_ring && task_.collective != Collective::allgather;
    if (has_rings || algorithm_ == Algorithm::dividing) return in_groups();
    switch (task_.collective) {
      case Collective::barrier:
        return dissemination_barrier(builder_, team_, radix_);
      case Collective::bcast:
        return bcast();
      case Collective::reduce:
        return reduce();
      case Collective::allreduce:
        return allreduce();
      case Collective::gather:
        return tree_gather(builder_, team_, tree(), task_.blocks, task_.in, at_root(task_.out));
      case Collective::scatter:
        return tree_scatter(builder_, team_, tree(), task_.blocks, at_root(task_.in), task_.out);
      case Collective::allgather:
        return allgather();
      case Collective::reduce_scatter:
        return reduce_scatter();
      default:
        return scan();
    }
  }

 private:
  [[nodiscard]] Branching tree() const {
    return (algorithm_ == Algorithm::circulant ? circulant_tree : k_nomial_tree)(team_, task_.root, radix_);
  }
  [[nodiscard]] std::optional<Region> at_root(const Region& region) const {
    return only_if(task_.is_root(), region);
  }
  [[nodiscard]] Blocks shares() const {
    return Blocks::even(task_.in.bytes, builder_.element(), team_.size());
  }

  void bcast() {
    if (algorithm_ == Algorithm::k_nomial) return tree_bcast(builder_, team_, tree(), task_.out);
    const Blocks blocks = shares();
    tree_scatter(builder_, team_, tree(), blocks, task_.out, task_.out.part(blocks[team_.self]));
    const int spared = builder_.spare(team_[task_.root]);
    multiplying_allgather(builder_, team_, radix_, blocks, task_.out);
    builder_.spare(spared);
  }

  void reduce() {
    if (algorithm_ == Algorithm::k_nomial) return tree_reduce(builder_, team_, tree(), task_.in, task_.out);
    const Blocks blocks = shares();
    const Extent share = blocks[team_.self];
    const Region own = task_.is_root() ? task_.out.part(share) : builder_.scratch(share.bytes);
    circulant_reduce_scatter(builder_, team_, radix_, blocks, task_.in, own);
    tree_gather(builder_, team_, tree(), blocks, own, at_root(task_.out));
  }

  void allreduce() {
    if (algorithm_ == Algorithm::multiplying) {
      return multiplying_allreduce(builder_, team_, radix_, task_.in, task_.out);
    }
    if (algorithm_ == Algorithm::k_nomial) {
      tree_reduce(builder_, team_, tree(), task_.in, task_.out);
      return tree_bcast(builder_, team_, tree(), task_.out);
    }
    const Blocks blocks = shares();
    circulant_reduce_scatter(builder_, team_, radix_, blocks, task_.in, task_.out.part(blocks[team_.self]));
    circulant_allgather(builder_, team_, radix_, blocks, task_.out);
  }

  void allgather() {
    if (algorithm_ == Algorithm::k_nomial) {
      tree_gather(builder_, team_, tree(), task_.blocks, task_.in, task_.out);
      return tree_bcast(builder_, team_, tree(), task_.out);
    }
    builder_.copy(task_.in, task_.out.part(task_.blocks[team_.self]));
    const auto exchange = algorithm_ == Algorithm::multiplying ? multiplying_allgather
                          : algorithm_ == Algorithm::circulant ? circulant_allgather
                                                               : k_ring_allgather;
    exchange(builder_, team_, radix_, task_.blocks, task_.out);
  }

  void reduce_scatter() {
    const Blocks& blocks = task_.blocks;
    if (algorithm_ == Algorithm::circulant) {
      return circulant_reduce_scatter(builder_, team_, radix_, blocks, task_.in, task_.out);
    }
    if (algorithm_ != Algorithm::k_nomial) {
      const auto direct = algorithm_ == Algorithm::ring ? ring_reduce_scatter : pairwise_reduce_scatter;
      return direct(builder_, team_, blocks, task_.in, task_.out);
    }
    const Region sum = builder_.scratch(task_.is_root() ? blocks.total() : 0);
    tree_reduce(builder_, team_, tree(), task_.in, sum);
    tree_scatter(builder_, team_, tree(), blocks, at_root(sum), task_.out);
  }

  void scan() {
    const bool exclusive = task_.collective == Collective::exscan;
    if (algorithm_ == Algorithm::pairwise)
      return pairwise_scan(builder_, team_, exclusive, task_.in, task_.out);
    dissemination_scan(builder_, team_, radix_, exclusive, task_.in, task_.out);
  }

  void in_twin_trees() {
    const Blocks halves = Blocks::even(task_.in.bytes, builder_.element(), 2);
    for (const int half : {0, 1}) {
      const Branching twin = twin_tree(team_, task_.root, half == 1);
      const Region out = task_.out.part(halves[half]);
      if (task_.collective == Collective::bcast) {
        tree_bcast(builder_, team_, twin, out);
      } else {
        tree_reduce(builder_, team_, twin, task_.in.part(halves[half]), out);
      }
    }
  }

  // Recursive dividing goes on in groups of the same size; a k-ring puts all the groups in one ring.
  void in_groups() {
    if (team_.size() == 1) return builder_.copy(task_.in, task_.out);
    const bool divides = algorithm_ == Algorithm::dividing;
    in_lanes(builder_, task_, Groups(team_, consecutive_groups(team_.size(), radix_)),
             divides ? Within::directly : Within::in_a_ring, [&](const Task& lane) {
               run_flat(builder_, lane, algorithm_, divides ? radix_ : team_.size());
             });
  }

  void offload() {
    const Collective kind = task_.collective;
    const bool only_root_gives = kind == Collective::bcast || kind == Collective::scatter;
    const bool only_root_takes = kind == Collective::reduce || kind == Collective::gather;
    const Region from = !only_root_gives || task_.is_root() ? task_.in : Region{};
    const bool takes = kind == Collective::bcast ? !task_.is_root() : !only_root_takes || task_.is_root();
    const Region to = takes ? task_.out : Region{};
    builder_.next_stage();
    builder_.offload({.collective = kind,
                      .bytes = task_.blocks.count() > 0 ? task_.blocks.total() : task_.in.bytes,
                      .element = builder_.element(),
                      .root = task_.root,
                      .in_place = from.overlaps(to) || (kind == Collective::scatter && to.bytes == 0),
                      .lengths = task_.blocks.uneven_lengths()},
                     from, to);
    builder_.next_stage();
  }

  Builder& builder_;
  const Task& task_;
  const Team& team_;
  Algorithm algorithm_;
  int radix_;
};

}  // namespace

void run_flat(Builder& builder, const Task& task, Algorithm algorithm, int radix) {
  Flat(builder, task, algorithm, std::clamp(radix, 2, std::max(2, task.team.size()))).run();
}

}  // namespace weir::host
