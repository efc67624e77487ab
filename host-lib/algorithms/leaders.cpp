#include "host-lib/algorithms/leaders.hpp"

#include <algorithm>

#include "host-lib/algorithms/flat.hpp"
#include "host-lib/algorithms/pairwise.hpp"
#include "host-lib/algorithms/trees.hpp"

namespace weir::host {
namespace {

Team team_of(const std::vector<int>& members, int self) {
  return {members, static_cast<int>(std::ranges::find(members, self) - members.begin())};
}

class Leaders {
 public:
  Leaders(Builder& builder, const Task& task, const Placement& placement, const Method& method)
      : builder_(builder),
        task_(task),
        placement_(placement),
        method_(method),
        self_(task.team.self),
        host_(placement.host_of(self_)),
        root_host_(placement.host_of(task.root)),
        locals_(team_of(placement.by_host()[host_], self_)),
        leaders_{.self = host_} {
    for (const std::vector<int>& members : placement.by_host()) leaders_.members.push_back(members.front());
    // A group in the switches keeps its members, whichever is the root.
    if (!offloads()) leaders_.members[root_host_] = task.root;
    leader_ = leaders_[host_];
    tree_ = k_nomial_tree(locals_, team_of(locals_.members, leader_).self, method.host_radix);
  }

  void run() {
    if (task_.collective == Collective::barrier) {
      tree_fan_in(builder_, locals_, tree_);
      across({}, {});
      return tree_fan_out(builder_, locals_, tree_);
    }
    if (task_.blocks.count() > 0) return run_in_blocks();
    segments(task_.in.bytes, [&](Extent part) { run_on_vector(task_.in.part(part), task_.out.part(part)); });
    if (task_.collective == Collective::allreduce) return;
    // On the root's host a broadcast spreads without waiting for the switches.
    tell_outcome([&](int member) {
      if (task_.collective == Collective::bcast) return host_ == root_host_;
      return task_.collective == Collective::reduce && member != task_.root;
    });
  }

 private:
  [[nodiscard]] bool offloads() const { return method_.algorithm == Algorithm::offload; }
  [[nodiscard]] bool leads() const { return self_ == leader_; }
  [[nodiscard]] bool leads_root() const { return leads() && host_ == root_host_; }

  void segments(Size bytes, const std::function<void(Extent)>& work) {
    const bool is_cut = is_segmented(task_.collective, method_.algorithm, method_.sharing);
    for_each_segment(builder_, bytes, is_cut ? method_.segment : 0, work);
  }

  void across(const Region& in, const Region& out, Blocks blocks = {}) {
    if (!leads()) return;
    run_flat(builder_,
             {is_scan(task_.collective) ? Collective::exscan : task_.collective, leaders_, in, out,
              root_host_, std::move(blocks)},
             method_.algorithm, method_.radix);
  }

  // Gives the leader the host's combined vector, in `room` unless it is alone.
  Region combine(const Region& in, const std::optional<Region>& room) {
    if (locals_.size() == 1) return in;
    const Region sum = room ? *room : builder_.scratch(leads() ? in.bytes : 0);
    if (method_.sharing == Sharing::leaders) {
      tree_reduce(builder_, locals_, tree_, in, sum);
      return sum;
    }
    const Blocks slices = Blocks::even(in.bytes, builder_.element(), locals_.size());
    const Extent slice = slices[locals_.self];
    const Region own = leads() ? sum.part(slice) : builder_.scratch(slice.bytes);
    pairwise_reduce_scatter(builder_, locals_, slices, in, own);
    tree_gather(builder_, locals_, tree_, slices, own, only_if(leads(), sum));
    return sum;
  }

  // Between the root and its host's leader, if those differ.
  void hand_over(bool to_root, const Region& data) {
    if (host_ != root_host_ || leader_ == task_.root) return;
    const int from = to_root ? leader_ : task_.root, to = to_root ? task_.root : leader_;
    builder_.next_stage();
    if (self_ == from) builder_.send(to, data);
    if (self_ == to) builder_.receive(from, data);
  }

  void run_on_vector(const Region& in, const Region& out) {
    if (task_.collective == Collective::bcast) {
      hand_over(false, out);
      across(out, out);
      Team others = locals_;
      if (task_.root != leader_) std::erase(others.members, task_.root);
      others = team_of(others.members, self_);
      if (others.self == others.size()) return;
      tree_bcast(builder_, others,
                 k_nomial_tree(others, team_of(others.members, leader_).self, method_.host_radix), out);
    } else if (task_.collective == Collective::reduce) {
      const Region result = task_.is_root() ? out : builder_.scratch(leads() ? in.bytes : 0);
      across(combine(in, result), result);
      hand_over(true, result);
    } else if (task_.collective == Collective::allreduce) {
      across(combine(in, out), out);
      tree_bcast(builder_, locals_, tree_, out);
    } else {
      scan(in, out);
    }
  }

  // The leader adds what came before its host to its own operand, and the host then scans alone.
  void scan(const Region& in, const Region& out) {
    const Region before = builder_.scratch(leads() ? in.bytes : 0);
    across(combine(in, std::nullopt), before);
    Region own = in;
    if (leads() && host_ > 0) {
      own = builder_.scratch(in.bytes);
      builder_.reduce(before, in, own);
      if (task_.collective == Collective::exscan) builder_.copy(before, out);
    }
    run_flat(builder_, {task_.collective, locals_, own, out},
             method_.sharing == Sharing::slices ? Algorithm::pairwise : Algorithm::dissemination,
             method_.host_radix);
  }

  // Between the hosts, the vector has each host's blocks together.
  void run_in_blocks() {
    std::vector<Size> of_hosts, of_locals;
    for (const std::vector<int>& members : placement_.by_host()) {
      Size& total = of_hosts.emplace_back();
      for (const int member : members) total += task_.blocks[member].bytes;
    }
    for (const int member : locals_.members) of_locals.push_back(task_.blocks[member].bytes);
    const Blocks by_host(of_hosts), by_local(of_locals);
    const bool gathers = task_.collective == Collective::gather || task_.collective == Collective::allgather;
    gathers ? gather(by_host, by_local) : scatter(by_host, by_local);
  }

  // Calls `move` with each member's block in rank order and in the hosts' order.
  template <class Move>
  void reorder(const Region& by_rank, const Region& by_host, const Move& move) {
    if (by_rank == by_host) return;
    Size offset = 0;
    for (const std::vector<int>& members : placement_.by_host()) {
      for (const int member : members) {
        const Extent block = task_.blocks[member];
        move(by_rank.part(block), by_host.part({std::exchange(offset, offset + block.bytes), block.bytes}));
      }
    }
  }

  // The part of this host's blocks, held in `own`, that lies in a window of the vector.
  [[nodiscard]] Region own_within(const Region& own, const Blocks& by_host, Extent window) const {
    const Extent clipped = by_host.within(window)[host_];
    return own.part({window.offset + clipped.offset - by_host[host_].offset, clipped.bytes});
  }

  void gather(const Blocks& by_host, const Blocks& by_local) {
    const bool to_all = task_.collective == Collective::allgather, takes = to_all || task_.is_root();
    const bool holds_all = takes || leads_root();
    const Region whole =
        takes && placement_.consecutive() ? task_.out : builder_.scratch(holds_all ? by_host.total() : 0);
    const Region own =
        holds_all ? whole.part(by_host[host_]) : builder_.scratch(leads() ? by_local.total() : 0);
    tree_gather(builder_, locals_, tree_, by_local, task_.in, only_if(leads(), own));
    segments(by_host.total(), [&](Extent window) {
      across(own_within(own, by_host, window), whole.part(window), by_host.within(window));
      to_all ? tree_bcast(builder_, locals_, tree_, whole.part(window)) : hand_over(true, whole.part(window));
    });
    if (takes)
      reorder(task_.out, whole, [&](const Region& to, const Region& from) { builder_.copy(from, to); });
    tell_outcome([&](int member) { return !to_all && member != task_.root; });
  }

  void scatter(const Blocks& by_host, const Blocks& by_local) {
    const bool sums = task_.collective == Collective::reduce_scatter, gives = sums || task_.is_root();
    const Region whole = gives && placement_.consecutive()
                             ? task_.in
                             : builder_.scratch(gives || leads_root() ? by_host.total() : 0);
    if (gives)
      reorder(task_.in, whole, [&](const Region& from, const Region& to) { builder_.copy(from, to); });
    const bool has_own = !sums && leads_root();
    const Region own =
        has_own ? whole.part(by_host[host_]) : builder_.scratch(leads() ? by_local.total() : 0);
    segments(by_host.total(), [&](Extent window) {
      if (!sums) hand_over(false, whole.part(window));
      const Region in = sums ? combine(whole.part(window), std::nullopt) : whole.part(window);
      across(in, has_own ? Region{} : own_within(own, by_host, window), by_host.within(window));
    });
    builder_.fence();
    // The root may be in place, and so has to drop the block that comes back to it.
    const bool drops = task_.out.bytes == 0 && !leads();
    tree_scatter(builder_, locals_, tree_, by_local, only_if(leads(), own),
                 drops ? builder_.scratch(by_local[locals_.self].bytes) : task_.out);
    tell_outcome([&](int member) { return task_.blocks[member].bytes == 0; });
  }

  // A message tells its receiver whether the switches refused, so members that get no result get an empty
  // one.
  template <class GetsNothing>
  void tell_outcome(const GetsNothing& gets_nothing) {
    if (!offloads()) return;
    if (!leads()) {
      if (gets_nothing(self_)) builder_.expect_signal(leader_);
      return;
    }
    builder_.fence();
    for (const int member : locals_.members) {
      if (member != self_ && gets_nothing(member)) builder_.signal(member);
    }
  }

  Builder& builder_;
  const Task& task_;
  const Placement& placement_;
  const Method& method_;
  int self_, host_, root_host_, leader_ = 0;
  Team locals_, leaders_;
  Branching tree_;
};

}  // namespace

void for_each_segment(Builder& builder, Size bytes, Size segment, const std::function<void(Extent)>& work) {
  if (segment == 0 || bytes <= segment) return work({0, bytes});
  const Size elements = bytes / builder.element();
  const Size length = divide_up(elements, divide_up(bytes, segment)) * builder.element();
  for (Size offset = 0; offset < bytes; offset += length) {
    builder.next_segment();
    work({offset, std::min(length, bytes - offset)});
  }
}

void run_on_leaders(Builder& builder, const Task& task, const Placement& placement, const Method& method) {
  Leaders(builder, task, placement, method).run();
}

}  // namespace weir::host
