#include "tests/host-lib/meaning.hpp"

namespace weir::test {
namespace {

using enum host::Collective;

// Of the block that `other` has for `member`. It is the same both ways only where an alltoallv in place needs
// that.
int length_of(const Case& checked, int member, int other = 0) {
  return checked.uneven
             ? (7 * (member + other) + (checked.in_place ? 0 : other) + member * other + checked.root + 1) %
                   (checked.cells + 1)
             : checked.cells;
}

int start_of(const Case& checked, int member, int other = 0) {
  if (!checked.uneven) return member * checked.cells;
  int start = 0;
  for (int earlier = 0; earlier < member; ++earlier) start += length_of(checked, earlier, other);
  return start;
}

host::Extent extent(int start, int cells) { return {start * cell_bytes, cells * cell_bytes}; }

void want(Role& role, int first, int last, int place, int cells) {
  for (int cell = 0; cell < cells; ++cell) role.wanted.push_back({first, last, place + cell});
}

void of_vector(const Case& checked, int member, Role& role) {
  const int last = checked.placement.members() - 1, root = checked.root;
  const host::Collective kind = checked.collective;
  role.problem.bytes = checked.cells * cell_bytes;
  role.given = kind != bcast || member == root ? checked.cells : 0;
  role.gives_in_output = kind == bcast || role.problem.in_place;
  if (kind == bcast) want(role, root, root, 0, checked.cells);
  if (kind == allreduce || (kind == reduce && member == root)) want(role, 0, last, 0, checked.cells);
  if (kind == scan) want(role, 0, member, 0, checked.cells);
  if (kind == exscan && member > 0) want(role, 0, member - 1, 0, checked.cells);
}

void of_blocks(const Case& checked, int member, Role& role) {
  const int members = checked.placement.members(), root = checked.root;
  const host::Collective kind = checked.collective;
  const int own = length_of(checked, member), total = start_of(checked, members);
  const bool gathers = kind == gather || kind == gatherv || kind == allgather;
  const bool holds_all = member == root || kind == allgather || kind == reduce_scatter;
  std::vector<host::Extent> all;
  for (int other = 0, start = 0; other < members; start += length_of(checked, other++)) {
    all.push_back(extent(start, length_of(checked, other)));
    if (gathers && holds_all) want(role, other, other, 0, length_of(checked, other));
  }

  role.given = gathers ? own : holds_all ? total : 0;
  role.gives_in_output = role.problem.in_place && (gathers || kind == reduce_scatter);
  if (gathers) role.given_at = start_of(checked, member);
  if (kind == reduce_scatter) want(role, 0, members - 1, start_of(checked, member), own);
  if (!gathers && kind != reduce_scatter && !role.problem.in_place)
    want(role, root, root, start_of(checked, member), own);

  if (host::has_private_lengths(kind)) {
    (gathers ? role.problem.gives : role.problem.takes) = {extent(0, own)};
    if (holds_all) (gathers ? role.problem.takes : role.problem.gives) = all;
    return;
  }
  role.problem.bytes = total * cell_bytes;
  for (int other = 0; checked.uneven && other < members; ++other)
    role.problem.lengths.push_back(all[other].bytes);
}

void of_exchange(const Case& checked, int member, Role& role) {
  role.gives_in_output = role.problem.in_place;
  int taken_so_far = 0;
  for (int other = 0; other < checked.placement.members(); ++other) {
    const int given = length_of(checked, other, member), taken = length_of(checked, member, other);
    if (checked.collective == alltoallv) {
      role.problem.takes.push_back(extent(taken_so_far, taken));
      if (!role.problem.in_place) role.problem.gives.push_back(extent(role.given, given));
    }
    want(role, other, other, start_of(checked, member, other), taken);
    role.given += given;
    taken_so_far += taken;
  }
  if (checked.collective == alltoall) role.problem.bytes = role.given * cell_bytes;
}

}  // namespace

Role role_of(const Case& checked, int member) {
  const host::Collective kind = checked.collective;
  const bool only_root =
      kind == reduce || kind == gather || kind == gatherv || kind == scatter || kind == scatterv;
  Role role{{.collective = kind,
             .element = cell_bytes,
             .root = only_root || kind == bcast ? checked.root : 0,
             .ordered = checked.ordered,
             .in_place = checked.in_place && kind != bcast && (!only_root || member == checked.root)}};
  if (kind == alltoall || kind == alltoallv) {
    of_exchange(checked, member, role);
  } else if (kind != barrier) {
    (host::has_blocks(kind) ? of_blocks : of_vector)(checked, member, role);
  }
  return role;
}

}  // namespace weir::test
