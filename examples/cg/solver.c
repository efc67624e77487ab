#include "solver.h"

#include <math.h>
#include <stdlib.h>

static double dot(const Grid* grid, const double* left, const double* right) {
  double sum = 0;
  for (int i = 0; i < grid->piece; ++i) sum += left[i] * right[i];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, grid->world.comm);
  return sum;
}

int solve(const Grid* grid, const Block* block, double tolerance, int most_iterations, double* x) {
  double* residual = allocate(grid->piece, sizeof(double));
  double* direction = allocate(grid->piece, sizeof(double));
  double* product = allocate(grid->piece, sizeof(double));
  for (int i = 0; i < grid->piece; ++i) {
    x[i] = 0;
    residual[i] = direction[i] = right_hand_side(grid->world.starts[grid->rank] + i);
  }

  double squared_norm = dot(grid, residual, residual);
  const double goal = tolerance * tolerance * squared_norm;
  int iterations = 0;
  for (; iterations < most_iterations && squared_norm > goal; ++iterations) {
    multiply(grid, block, direction, product);
    const double step = squared_norm / dot(grid, direction, product);
    for (int i = 0; i < grid->piece; ++i) {
      x[i] += step * direction[i];
      residual[i] -= step * product[i];
    }
    const double before = squared_norm;
    squared_norm = dot(grid, residual, residual);
    for (int i = 0; i < grid->piece; ++i) direction[i] = residual[i] + squared_norm / before * direction[i];
  }

  free(residual);
  free(direction);
  free(product);
  return iterations;
}

double true_residual(const Grid* grid, const double* x) {
  double* whole = grid->rank == 0 ? allocate(grid->unknowns, sizeof(double)) : NULL;
  MPI_Gatherv(x, grid->piece, MPI_DOUBLE, whole, grid->world.counts, grid->world.starts, MPI_DOUBLE, 0,
              grid->world.comm);
  if (whole == NULL) return 0;

  double residual_squared = 0, b_squared = 0;
  for (int row = 0; row < grid->unknowns; ++row) {
    Entry entries[ROW_ENTRIES];
    matrix_row(grid->unknowns, row, entries);
    const double b = right_hand_side(row);
    double residual = b;
    for (int i = 0; i < ROW_ENTRIES; ++i) residual -= entries[i].value * whole[entries[i].column];
    residual_squared += residual * residual;
    b_squared += b * b;
  }
  free(whole);
  return sqrt(residual_squared / b_squared);
}
