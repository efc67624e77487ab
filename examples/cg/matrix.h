/* The system A x = b, and one rank's block of A.
 *
 * A is the Laplacian of a graph with scattered edges and random weights, plus a small positive diagonal, so
 * it is sparse, symmetric and positive definite. Any rank can compute any row of it. */
#ifndef CG_MATRIX_H
#define CG_MATRIX_H

#include "grid.h"

enum { ROW_ENTRIES = 13 };

/* Entries that name the same column add up. */
typedef struct {
  int column;
  double value;
} Entry;

void matrix_row(int unknowns, int row, Entry entries[ROW_ENTRIES]);
double right_hand_side(int row);

/* Where this rank's row band and column band cross, as compressed rows. */
typedef struct {
  size_t* row_starts;
  Entry* entries;
  double* operand; /* a column band */
  double* partial; /* a row band */
} Block;

Block block_create(const Grid* grid);
void block_free(Block* block);

/* product = A vector, where both are this rank's pieces. All ranks call it together. */
void multiply(const Grid* grid, const Block* block, const double* vector, double* product);

#endif
