/* A 2-D grid of processes, and how a vector is spread over it.
 *
 * A vector has one piece for each rank, in rank order. The pieces of a grid row's ranks are that row's band
 * of matrix rows; the pieces of a grid column's ranks are that column's band of matrix columns. */
#ifndef CG_GRID_H
#define CG_GRID_H

#include "../support.h"

/* The pieces of the ranks in one communicator, laid end to end. */
typedef struct {
  MPI_Comm comm;
  int* counts;
  int* starts;
  int length;
} Band;

typedef struct {
  int unknowns;
  int rank, ranks;
  int rows, columns;
  int piece; /* length of this rank's */
  Band world, row, column;
} Grid;

/* As nearly square as the number of ranks allows. */
Grid grid_create(int unknowns);
void grid_free(Grid* grid);

/* Where an unknown lies in this rank's column band, or -1 if it is in another. */
int grid_column_index(const Grid* grid, int unknown);

#endif
