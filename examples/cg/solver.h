/* The conjugate-gradient method, and a check that does not trust it. All ranks call both together. */
#ifndef CG_SOLVER_H
#define CG_SOLVER_H

#include "matrix.h"

/* Iterates from x = 0 until the residual has shrunk by `tolerance`. `x` is this rank's piece. Returns the
 * number of iterations. */
int solve(const Grid* grid, const Block* block, double tolerance, int most_iterations, double* x);

/* |b - A x| / |b|, on rank 0 only. That rank works it out alone, from the definition of A, so a wrong
 * reduction cannot hide its own effect. */
double true_residual(const Grid* grid, const double* x);

#endif
