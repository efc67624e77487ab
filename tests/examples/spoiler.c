/* Preloaded, it makes a rank's part of a long collective go wrong, as a faulty network might. */
#include <mpi.h>
#include <string.h>

static int is_victim(void) {
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 1;
}

/* Two complex values change places, which keeps every norm. */
int MPI_Alltoallv(const void* given, const int given_counts[], const int given_starts[],
                  MPI_Datatype given_type, void* taken, const int taken_counts[], const int taken_starts[],
                  MPI_Datatype taken_type, MPI_Comm comm) {
  const int status = PMPI_Alltoallv(given, given_counts, given_starts, given_type, taken, taken_counts,
                                    taken_starts, taken_type, comm);
  if (is_victim()) {
    double first[2], *values = taken;
    memcpy(first, values, sizeof first);
    memcpy(values, values + 2, sizeof first);
    memcpy(values + 2, first, sizeof first);
  }
  return status;
}

/* A rank's floats are lost, so all ranks get the same wrong sum. The call must be in place. */
int MPI_Iallreduce(const void* given, void* taken, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                   MPI_Request* request) {
  if (is_victim()) memset(taken, 0, count * sizeof(float));
  return PMPI_Iallreduce(given, taken, count, type, op, comm, request);
}
