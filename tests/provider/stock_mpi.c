/* An MPI program for a stock MPI library: stock_mpi [windows|abort]. Rank 0 prints "passed" and a time. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { longest = 100000 };

static int rank, ranks;
static long given[longest], taken[longest];

static void check(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "rank %d: wrong: %s\n", rank, what);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void check_taken(int count, long first, long step, const char* what) {
  for (int i = 0; i < count; ++i) check(taken[i] == first + i * step, what);
  memset(taken, 0, sizeof taken);
}

static void exchange(int count) {
  const int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
  MPI_Allreduce(given, taken, count, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  check_taken(count, ranks * (ranks - 1L) / 2, ranks, "a sum");
  MPI_Sendrecv(given, count, MPI_LONG, next, 1, taken, count, MPI_LONG, previous, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  check_taken(count, previous, 1, "a ring");

  MPI_Request request;
  MPI_Message message;
  MPI_Status status;
  MPI_Issend(given, count, MPI_LONG, next, 2, MPI_COMM_WORLD, &request);
  MPI_Mprobe(MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, &message, &status);
  check(status.MPI_SOURCE == previous, "a probe's source");
  MPI_Mrecv(taken, count, MPI_LONG, &message, &status);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  check_taken(count, previous, 1, "a matched probe");
}

static void cancel_and_split(void) {
  MPI_Request request;
  MPI_Status status;
  int is_cancelled = 0, members = 0, one = 1;
  MPI_Irecv(taken, 1, MPI_LONG, MPI_ANY_SOURCE, 3, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &is_cancelled);
  check(is_cancelled, "a cancellation");

  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  MPI_Allreduce(&one, &members, 1, MPI_INT, MPI_SUM, half);
  check(members == (ranks + 1 - rank % 2) / 2, "a split");
  MPI_Comm_free(&half);
}

static void use_a_window(int count) {
  const int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
  static long back[longest];
  MPI_Win window;
  MPI_Win_create(taken, sizeof taken, sizeof taken[0], MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(given, count, MPI_LONG, next, 0, count, MPI_LONG, window);
  MPI_Win_fence(0, window);
  MPI_Get(back, count, MPI_LONG, next, 0, count, MPI_LONG, window);
  MPI_Win_fence(0, window);
  check(memcmp(back, given, count * sizeof given[0]) == 0, "a get");
  MPI_Accumulate(given, count, MPI_LONG, next, 0, count, MPI_LONG, MPI_SUM, window);
  MPI_Win_fence(0, window);
  check_taken(count, 2L * previous, 2, "a put and an accumulate");
  MPI_Win_free(&window);
}

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (strcmp(mode, "abort") == 0 && rank == 1) MPI_Abort(MPI_COMM_WORLD, 7);
  for (int i = 0; i < longest; ++i) given[i] = rank + i;
  for (int count = 1; count <= longest; count *= 10) {
    exchange(count);
    if (strcmp(mode, "windows") == 0) use_a_window(count);
  }
  cancel_and_split();

  double start = MPI_Wtime();
  sleep(3600);
  check(MPI_Wtime() - start > 3599.999 && MPI_Wtime() - start < 3600.001, "the length of a sleep");

  MPI_Barrier(MPI_COMM_WORLD);
  start = MPI_Wtime();
  for (int i = 0; i < 10; ++i) MPI_Allreduce(given, taken, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    printf("passed on %d ranks; microseconds an allreduce: %.3f\n", ranks, (MPI_Wtime() - start) * 1e5);
  return MPI_Finalize();
}
