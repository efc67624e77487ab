#include "host-lib/algorithms/pairwise.hpp"

namespace weir::host {
namespace {

// Gives this member's block of every member's vector.
Row collect_own_blocks(Builder& builder, const Team& team, const Blocks& blocks, const Region& in) {
  builder.next_stage();
  Row operands(team.size(), in.part(blocks[team.self]));
  for (int member = 0; member < team.size(); ++member) {
    if (member != team.self) operands[member] = builder.scratch(operands[member].bytes);
  }
  pairwise_alltoall(builder, team, team.size(), row_of(in, blocks), operands);
  return operands;
}

}  // namespace

Row row_of(const Region& whole, const Blocks& blocks) {
  Row row(blocks.count());
  for (int member = 0; member < blocks.count(); ++member) row[member] = whole.part(blocks[member]);
  return row;
}

void pairwise_alltoall(Builder& builder, const Team& team, int radix, const Row& gives, const Row& takes,
                       StepIndex after) {
  std::vector<StepIndex> arrivals;
  for (int step = 1; step < team.size(); ++step) {
    if ((step - 1) % (radix - 1) == 0) builder.next_round();
    const int to = team.wrapped(team.self + step), from = team.wrapped(team.self - step);
    const StepIndex gate = builder.is_remote(team[to]) ? after : no_step;
    builder.send(team[to], gives[to], step < radix ? gate : arrivals[step - radix]);
    arrivals.push_back(builder.receive(team[from], takes[from]));
  }
  builder.copy(gives[team.self], takes[team.self]);
}

void pairwise_reduce_scatter(Builder& builder, const Team& team, const Blocks& blocks, const Region& in,
                             const Region& own) {
  const Row operands = collect_own_blocks(builder, team, blocks, in);
  const auto member_in = [&](int turn) { return builder.ordered() ? turn : team.wrapped(team.self - turn); };
  Region partial = operands[member_in(0)];
  for (int turn = 1; turn < team.size(); ++turn) {
    const Region& operand = operands[member_in(turn)];
    const Region result = turn == team.size() - 1 ? own : member_in(turn) == team.self ? partial : operand;
    builder.reduce(partial, operand, result);
    partial = result;
  }
  builder.copy(partial, own);
}

void pairwise_scan(Builder& builder, const Team& team, bool exclusive, const Region& in, const Region& out) {
  const Blocks blocks = Blocks::even(in.bytes, builder.element(), team.size());
  Row prefixes = collect_own_blocks(builder, team, blocks, in);
  if (exclusive) prefixes.pop_back();
  // If each prefix left as soon as it was ready, all members would send to the same one at once.
  StepIndex last_sum = no_step;
  for (int member = 1; member < std::ssize(prefixes); ++member) {
    const Region result = member == team.self ? builder.scratch(prefixes[member].bytes) : prefixes[member];
    last_sum = builder.reduce(prefixes[member - 1], prefixes[member], result);
    prefixes[member] = result;
  }
  if (exclusive) prefixes.insert(prefixes.begin(), Region{});
  builder.next_stage();
  const bool takes = !exclusive || team.self > 0;
  pairwise_alltoall(builder, team, team.size(), prefixes, takes ? row_of(out, blocks) : Row(team.size()),
                    last_sum);
}

}  // namespace weir::host
