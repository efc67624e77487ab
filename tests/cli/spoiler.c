/* Preloaded, it flips the first bit of rank 2's results, as a faulty network might. */
#include <mpi.h>

static int spoil(int status, void* result, MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  if (rank == 2) *(char*)result ^= 1;
  return status;
}

int MPI_Allreduce(const void* given, void* taken, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  return spoil(PMPI_Allreduce(given, taken, count, type, op, comm), taken, comm);
}

int MPI_Bcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  return spoil(PMPI_Bcast(buffer, count, type, root, comm), buffer, comm);
}

int MPI_Allgather(const void* given, int given_count, MPI_Datatype given_type, void* taken, int taken_count,
                  MPI_Datatype taken_type, MPI_Comm comm) {
  return spoil(PMPI_Allgather(given, given_count, given_type, taken, taken_count, taken_type, comm), taken,
               comm);
}
