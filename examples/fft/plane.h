/* A square of complex values in blocks on a 2-D grid of ranks, and its transform. To transform along an axis,
 * the ranks of a row or a column trade their pieces so that each has whole lines, and then trade back. */
#pragma once

#include <mpi.h>

#include "line.h"

/* The ranks that share lines along one axis. */
typedef struct {
  MPI_Comm comm;
  int member, members;
  int first, span;                  /* this rank's part of each line */
  int lines, whole_lines;           /* that it has a part of, and that it transforms */
  int *part_counts, *part_starts;   /* by member: what leaves the block */
  int *whole_counts, *whole_starts; /* by member: what arrives for the whole lines */
} Axis;

typedef struct {
  int side, count; /* count: of this rank's values */
  Axis x, y;       /* along x lies a row of ranks */
  Complex* values; /* in space [y][x]; after a forward transform [x][y] */
  Complex *spare, *pieces, *line, *roots;
} Plane;

Plane plane_create(int side);
void plane_free(Plane* plane);

/* Forward and then backward multiplies by side * side. */
void plane_transform(Plane* plane, Direction direction);
