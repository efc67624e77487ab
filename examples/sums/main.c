/* Sums one array, dealt to the ranks, in three ways. Only the exact sum is the same for every number of
 * ranks.
 *
 * The terms span 120 powers of two and cancel in pairs, except for one, so the answer is known. */
#include <math.h>
#include <mpix_weir.h>

#include "../support.h"

enum { PAIRS = 5000, TERMS = 2 * PAIRS + 1 };

static const double answer = 0.1;

static double term(int index) {
  if (index == PAIRS) return answer;
  const int pair = index % (PAIRS + 1);
  return ldexp(noise(0, pair), pair % 120 - 40) * (index < PAIRS ? 1 : -1);
}

/* Prints a sum, and the time of one more allreduce of a single double. */
static void show(const char* name, MPI_Op op, double sum, int rank) {
  double one = 1;
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  MPI_Allreduce(MPI_IN_PLACE, &one, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
  const double seconds = longest_since(start);
  if (rank == 0) printf("%-9s  %-22.17g  %.2f us an allreduce\n", name, sum, 1e6 * seconds);
}

static double sum_with(const char* name, const double* terms, int count, int rank) {
  MPI_Op op;
  double sum = 0;
  MPIX_Op_bind(name, &op);
  MPIX_Allreduce_many(terms, count, &sum, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
  show(name, op, sum, rank);
  MPI_Op_free(&op);
  return sum;
}

int main(int argc, char** argv) {
  int rank, ranks, count = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  double* terms = allocate(TERMS / ranks + 1, sizeof *terms);
  double plain = 0;
  for (int index = rank; index < TERMS; index += ranks) plain += terms[count++] = term(index);

  MPI_Allreduce(MPI_IN_PLACE, &plain, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  show("MPI_SUM", MPI_SUM, plain, rank);
  const double doubled = sum_with("dd_sum", terms, count, rank);
  const double exact = sum_with("exact_sum", terms, count, rank);
  const int is_right = exact == answer && fabs(doubled - answer) < 1e-3;
  if (rank == 0) printf("%s: the answer is %.17g\n", is_right ? "passed" : "FAILED", answer);
  free(terms);
  MPI_Finalize();
  return !is_right;
}
