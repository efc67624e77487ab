#include "host-lib/algorithms/compose.hpp"

#include <numeric>

#include "host-lib/algorithms/bundles.hpp"
#include "host-lib/algorithms/flat.hpp"
#include "host-lib/algorithms/lanes.hpp"
#include "host-lib/algorithms/leaders.hpp"

namespace weir::host {
namespace {

Task task_of(const Problem& problem, int members, int self) {
  using enum Collective;
  const Collective kind = family_of(problem.collective);
  const Region input{problem.in_place ? Space::output : Space::input, 0, problem.bytes};
  const Region output{Space::output, 0, problem.bytes};
  Task task{kind, {std::vector<int>(members), self}, kind == bcast ? output : input, output, problem.root};
  std::iota(task.team.members.begin(), task.team.members.end(), 0);
  if (!has_blocks(kind) || !has_tree(kind)) return task;

  task.blocks = problem.lengths.empty() ? Blocks::even(problem.bytes, problem.element, members)
                                        : Blocks(problem.lengths);
  const Extent own = task.blocks[self];
  if (kind == gather || kind == allgather) {
    task.in = input.part({problem.in_place ? own.offset : 0, own.bytes});
  } else if (kind == scatter) {
    task.in.space = Space::input;
    task.out.bytes = problem.in_place ? 0 : own.bytes;
  } else {
    task.out.bytes = own.bytes;
  }
  return task;
}

Row row_in(Space space, const std::vector<Extent>& extents) {
  Row row;
  for (const Extent& extent : extents) row.push_back({space, extent.offset, extent.bytes});
  return row;
}

// Only the root knows the lengths, so no other member could pass blocks on.
void run_linear(Builder& builder, const Task& task, const Problem& problem) {
  const Row gives = row_in(Space::input, problem.gives), takes = row_in(Space::output, problem.takes);
  const bool gathers = task.collective == Collective::gatherv;
  if (!task.is_root()) {
    gathers ? builder.send(task.root, gives.front()) : builder.receive(task.root, takes.front());
    return;
  }
  for (int step = 1; step < task.team.size(); ++step) {
    const int member = task.team[task.root + step];
    gathers ? builder.receive(member, takes[member]) : builder.send(member, gives[member]);
  }
  if (!problem.in_place) builder.copy(gives[gathers ? 0 : task.root], takes[gathers ? task.root : 0]);
}

Region copied(Builder& builder, const Region& region) {
  const Region copy = builder.scratch(region.bytes);
  builder.copy(region, copy);
  return copy;
}

void run(Builder& builder, const Task& task, const Placement& placement, const Method& method) {
  if (method.sharing == Sharing::leaders || method.sharing == Sharing::slices) {
    return run_on_leaders(builder, task, placement, method);
  }
  const auto run_algorithm = [&](const Task& part) {
    run_flat(builder, part, method.algorithm, method.radix);
  };
  if (!is_segmented(task.collective, method.algorithm, method.sharing)) return run_algorithm(task);
  for_each_segment(builder, task.in.bytes, method.segment, [&](Extent segment) {
    const Task part{task.collective, task.team, task.in.part(segment), task.out.part(segment), task.root};
    if (method.sharing == Sharing::flat) return run_algorithm(part);
    in_lanes(builder, part, Groups(task.team, placement.by_host()), Within::directly, run_algorithm);
  });
}

// One yes carries the vote, so a member that gives one need not wait for the outcome. Nor do long blocks,
// which go straight either way.
void bundle_by_vote(Builder& builder, const Team& team, const Placement& placement, const Method& method,
                    Slots& slots, const Slots::Alltoall& bundled) {
  const bool yes = slots.short_blocks() >= method.quorum;
  const Region ballot = builder.vote(yes);
  run(builder, {Collective::allreduce, team, ballot, ballot}, placement, vote_among(placement));
  slots.send_long();
  if (!yes) builder.only(Step::When::if_carried);
  slots.bundle_short(bundled);
  if (yes) return;
  builder.only(Step::When::if_lost);
  slots.send_short();
}

void run_alltoall(Builder& builder, const Task& task, const Problem& problem, const Placement& placement,
                  const Method& method) {
  const Team& team = task.team;
  const auto bundled = [&](const Region& in, const Region& out) {
    if (method.algorithm == Algorithm::bruck) return bruck_alltoall(builder, team, method.radix, in, out);
    two_phase_alltoall(builder, team, std::min(method.radix * placement.most(), team.size()), in, out);
  };
  const bool is_even = task.collective == Collective::alltoall;
  if (is_even && method.algorithm != Algorithm::pairwise) {
    return bundled(problem.in_place ? copied(builder, task.in) : task.in, task.out);
  }

  const Blocks blocks = Blocks::even(problem.bytes, 1, team.size());
  const Row takes = is_even ? row_of(task.out, blocks) : row_in(Space::output, problem.takes);
  Row gives = problem.in_place ? takes
              : is_even        ? row_of(task.in, blocks)
                               : row_in(Space::input, problem.gives);
  for (int member = 0; problem.in_place && member < team.size(); ++member) {
    if (member != team.self) gives[member] = copied(builder, takes[member]);
  }
  if (method.algorithm == Algorithm::pairwise)
    return pairwise_alltoall(builder, team, method.radix, gives, takes);
  Slots slots(builder, team, method.segment, gives, takes);
  if (method.quorum > 0) return bundle_by_vote(builder, team, placement, method, slots, bundled);
  slots.bundle_short(bundled);
  slots.send_long();
}

}  // namespace

Schedule make_schedule(const Problem& problem, const Placement& placement, int self, const Method& method) {
  Builder builder(problem, placement, self, method.cutting);
  Task task = task_of(problem, placement.members(), self);
  const bool only_offloads = method.algorithm == Algorithm::offload && method.sharing == Sharing::flat;
  if (method.algorithm == Algorithm::linear) {
    run_linear(builder, task, problem);
  } else if (task.collective == Collective::alltoall || task.collective == Collective::alltoallv) {
    run_alltoall(builder, task, problem, placement, method);
  } else if (task.collective == Collective::reduce_scatter && problem.in_place && !only_offloads) {
    // The result goes where other members' operands lie.
    const Region out = std::exchange(task.out, builder.scratch(task.out.bytes));
    run(builder, task, placement, method);
    builder.copy(task.out, out);
  } else {
    run(builder, task, placement, method);
  }
  return std::move(builder).finish();
}

}  // namespace weir::host
