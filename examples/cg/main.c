/* cg [UNKNOWNS [MOST_ITERATIONS]]: solves a sparse linear system by conjugate gradients on any number of
 * ranks. It is plain MPI and knows nothing of Weir. */
#include <stdio.h>
#include <stdlib.h>

#include "solver.h"

static const double tolerance = 1e-8;

static int run(int unknowns, int most_iterations) {
  Grid grid = grid_create(unknowns);
  Block block = block_create(&grid);
  double* x = allocate(grid.piece, sizeof(double));

  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  const int iterations = solve(&grid, &block, tolerance, most_iterations, x);
  const double slowest = longest_since(start);

  const double residual = true_residual(&grid, x);
  const int is_right = residual <= 2 * tolerance; /* rounding lets it drift from the solver's own */
  if (grid.rank == 0) {
    printf("cg: %d unknowns on a %d x %d grid of ranks\n", unknowns, grid.rows, grid.columns);
    printf("cg: %d iterations, true residual %.2e: %s\n", iterations, residual, is_right ? "right" : "WRONG");
    printf("cg: solve took %.3f us\n", slowest * 1e6);
  }

  free(x);
  block_free(&block);
  grid_free(&grid);
  return is_right ? 0 : 1;
}

int main(int argc, char** argv) {
  const int unknowns = count_argument(argc, argv, 1, 14000, 1000000000);
  const int most_iterations = count_argument(argc, argv, 2, 1000, 1000000000);
  int rank = 0, status = 2;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc <= 3 && unknowns > 0 && most_iterations > 0) {
    status = run(unknowns, most_iterations);
  } else if (rank == 0) {
    fprintf(stderr, "usage: cg [UNKNOWNS [MOST_ITERATIONS]], each from 1 to 1000000000\n");
  }
  MPI_Finalize();
  return status;
}
