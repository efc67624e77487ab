#include "plane.h"

#include <string.h>

#include "../support.h"

static int share_start(int total, int member, int members) {
  return (int)((long long)total * member / members);
}

static int share(int total, int member, int members) {
  return share_start(total, member + 1, members) - share_start(total, member, members);
}

static Axis axis_create(const char* name, int side, int member, int members, int line, int lines) {
  Axis axis = {.member = member,
               .members = members,
               .first = share_start(side, member, members),
               .span = share(side, member, members),
               .lines = share(side, line, lines)};
  axis.whole_lines = share(axis.lines, member, members);
  MPI_Comm_split(MPI_COMM_WORLD, line, member, &axis.comm);
  MPI_Comm_set_name(axis.comm, name);
  axis.part_counts = allocate(4 * (size_t)members, sizeof(int));
  axis.part_starts = axis.part_counts + members;
  axis.whole_counts = axis.part_starts + members;
  axis.whole_starts = axis.whole_counts + members;
  for (int peer = 0; peer < members; ++peer) {
    axis.part_counts[peer] = share(axis.lines, peer, members) * axis.span;
    axis.part_starts[peer] = share_start(axis.lines, peer, members) * axis.span;
    axis.whole_counts[peer] = axis.whole_lines * share(side, peer, members);
    axis.whole_starts[peer] = axis.whole_lines * share_start(side, peer, members);
  }
  return axis;
}

static void axis_free(Axis* axis) {
  MPI_Comm_free(&axis->comm);
  free(axis->part_counts);
}

Plane plane_create(int side) {
  int rank = 0, ranks = 0, grid[2] = {0, 0};
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, grid);
  const int rows = grid[0], columns = grid[1], row = rank / columns, column = rank % columns;

  Plane plane = {.side = side, .roots = roots_create(side)};
  plane.x = axis_create("row", side, column, columns, row, rows);
  plane.y = axis_create("column", side, row, rows, column, columns);
  plane.count = plane.x.span * plane.y.span;
  plane.values = allocate(plane.count, sizeof(Complex));
  plane.spare = allocate(plane.count, sizeof(Complex));
  plane.pieces = allocate((size_t)(plane.x.whole_lines + plane.y.whole_lines) * side, sizeof(Complex));
  plane.line = allocate(side, sizeof(Complex));
  return plane;
}

void plane_free(Plane* plane) {
  axis_free(&plane->x);
  axis_free(&plane->y);
  free(plane->values);
  free(plane->spare);
  free(plane->pieces);
  free(plane->line);
  free(plane->roots);
}

/* Between the pieces of whole line `line`, which lie by the member that they came from, and plane->line. */
static void move_line(Plane* plane, const Axis* axis, int line, int is_to_pieces) {
  Complex* part = plane->line;
  for (int peer = 0; peer < axis->members; ++peer) {
    const int span = axis->whole_counts[peer] / axis->whole_lines;
    Complex* piece = plane->pieces + axis->whole_starts[peer] + line * span;
    memcpy(is_to_pieces ? piece : part, is_to_pieces ? part : piece, span * sizeof(Complex));
    part += span;
  }
}

static void transform_axis(Plane* plane, const Axis* axis, Direction direction) {
  MPI_Alltoallv(plane->values, axis->part_counts, axis->part_starts, MPI_C_DOUBLE_COMPLEX, plane->pieces,
                axis->whole_counts, axis->whole_starts, MPI_C_DOUBLE_COMPLEX, axis->comm);
  for (int line = 0; line < axis->whole_lines; ++line) {
    move_line(plane, axis, line, 0);
    transform_line(plane->line, plane->side, plane->roots, direction);
    move_line(plane, axis, line, 1);
  }
  MPI_Alltoallv(plane->pieces, axis->whole_counts, axis->whole_starts, MPI_C_DOUBLE_COMPLEX, plane->values,
                axis->part_counts, axis->part_starts, MPI_C_DOUBLE_COMPLEX, axis->comm);
}

static void transpose_block(Plane* plane, int lines, int span) {
  Complex* turned = plane->spare;
  for (int line = 0; line < lines; ++line) {
    for (int i = 0; i < span; ++i) turned[i * lines + line] = plane->values[line * span + i];
  }
  plane->spare = plane->values;
  plane->values = turned;
}

void plane_transform(Plane* plane, Direction direction) {
  const Axis* first = direction == forward ? &plane->x : &plane->y;
  transform_axis(plane, first, direction);
  transpose_block(plane, first->lines, first->span);
  transform_axis(plane, direction == forward ? &plane->y : &plane->x, direction);
}
