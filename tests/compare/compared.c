/* `compared SCENARIO [NUMBER]`: MPI programs that really compute. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LONG = 1 << 16 };

static int rank, out[LONG], in[LONG];

static long nanoseconds(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

static void compute(long microseconds) {
  const long end = nanoseconds(CLOCK_THREAD_CPUTIME_ID) + 1000 * microseconds;
  while (nanoseconds(CLOCK_THREAD_CPUTIME_ID) < end) continue;
}

static MPI_Request start_sum(int count) {
  MPI_Request request;
  MPI_Iallreduce(out, in, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
  return request;
}

static int is_done(MPI_Request* request) {
  int done;
  MPI_Test(request, &done, MPI_STATUS_IGNORE);
  return done;
}

/* Prints all that it can see of time. */
static void everything(long started) {
  for (int round = 0; round < 5; round++) {
    compute(300 + 100 * rank);
    MPI_Request request = start_sum(1000);
    long polls = 0;
    for (; !is_done(&request); polls++) {
      if (round == 1) compute(10);
      if (round == 2) MPI_Wtime();
      if (round == 3) usleep(3);
    }
    for (const double until = MPI_Wtime() + 100e-6; MPI_Wtime() < until;) polls++;
    if (rank == 0) printf("%ld %ld %.12f\n", started, polls, MPI_Wtime());
  }
}

/* The compute after the loop must not slip into it, however long the loop lasts. */
static void polling(void) {
  for (int round = 0; round < 10; round++) {
    MPI_Request request = start_sum(LONG);
    while (!is_done(&request)) continue;
    compute(2000);
    MPI_Wtime();
  }
}

static void sums(int rounds, int count) {
  for (int round = 0; round < rounds; round++) {
    compute(300);
    MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
}

static void* take_a_turn(void* unused) {
  sums(2, 1);
  compute(300);
  if (rank == 0) printf("%.12f\n", MPI_Wtime());
  return unused;
}

/* Threads call MPI one after another. */
static void threads(void) {
  for (int turn = 0; turn < 3; turn++) {
    pthread_t thread;
    pthread_create(&thread, NULL, take_a_turn, NULL);
    pthread_join(thread, NULL);
    take_a_turn(NULL);
  }
}

int main(int argc, char** argv) {
  const int number = argc > 2 ? atoi(argv[2]) : 1;
  compute(500);
  const long started = nanoseconds(CLOCK_MONOTONIC);
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (strcmp(argv[1], "everything") == 0) everything(started);
  if (strcmp(argv[1], "threads") == 0) threads();
  if (strcmp(argv[1], "polling") == 0) polling();
  if (strcmp(argv[1], "sums") == 0) sums(number, 1);
  if (strcmp(argv[1], "size") == 0) sums(3, number);
  if (strcmp(argv[1], "by_mode") == 0) sums((int)strlen(getenv("WEIR_COLLECTIVES")), 1);
  if (strcmp(argv[1], "work_while_waiting") == 0) {
    for (MPI_Request request = start_sum(LONG); !is_done(&request);) compute(20);
  }
  MPI_Finalize();
  compute(300);
}
