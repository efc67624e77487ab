// reported SCENARIO [NAME]: collectives on a communicator of that name, for a report to explain.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONG = 4096 };
static double given[LONG], taken[LONG];

static void reduce(int calls, int count, MPI_Op op, MPI_Comm comm) {
  for (int call = 0; call < calls; call++) MPI_Allreduce(given, taken, count, MPI_DOUBLE, op, comm);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const char* const scenario = argv[1];
  int rank;
  MPI_Comm comm;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_name(comm, argc > 2 ? argv[2] : "all");

  reduce(strcmp(scenario, "once") == 0 ? 1 : 40, 1, MPI_SUM, comm);
  if (strcmp(scenario, "work") == 0) {
    for (volatile int step = 0; step < 4000000; step++) continue;  // long enough always to be charged
  }
  if (strcmp(scenario, "product") == 0) reduce(1, 1, MPI_PROD, comm);
  if (strcmp(scenario, "exchange") == 0) MPI_Alltoall(given, 64, MPI_DOUBLE, taken, 64, MPI_DOUBLE, comm);
  if (strcmp(scenario, "two") == 0) {
    reduce(1, LONG, MPI_SUM, comm);
    reduce(1, LONG, MPI_SUM, MPI_COMM_WORLD);
  }
  if (strcmp(scenario, "late") == 0) {
    if (rank == 0) usleep(10000);
    MPI_Barrier(comm);
  }
  if (strcmp(scenario, "crash") == 0) {
    if (rank == 0) usleep(1000);
    if (rank == 0) exit(3);
    MPI_Barrier(comm);
  }
  return MPI_Finalize();
}
