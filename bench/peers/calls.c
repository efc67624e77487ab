// The MPI program that Weir and SimGrid both run:  calls allreduce|alltoall|poll BYTES COUNT
//
// The first word of the data changes with every call and is checked after it; all words are checked after the
// last. A rank that finds them right prints so. No other collective is called, and there are no globals.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct {
  int rank, ranks;
  int words;  // for each peer, in an alltoall
  int calls;
} Job;

static void expect(const Job* job, double found, double wanted) {
  if (found == wanted) return;
  fprintf(stderr, "rank %d has %.17g in place of %.17g\n", job->rank, found, wanted);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

// For a simulator that is one process. The last call is left out, since ranks that leave it do other work.
static void mark(const Job* job, int call) {
  if (job->rank != 0 || (call != 0 && call != job->calls - 2)) return;
  printf("CPU mark: %.6f, simulated mark: %.9f\n", (double)clock() / CLOCKS_PER_SEC, MPI_Wtime());
}

// Each of these returns the number of calls that it checked. All values are whole, so sums are exact.
static int allreduce(const Job* job, double* in, double* out) {
  const double ranks = job->ranks, sum_of_ranks = ranks * (ranks - 1) / 2;
  for (int word = 0; word < job->words; ++word) in[word] = job->rank + word;
  int call = 0;
  for (; call < job->calls; ++call) {
    in[0] = job->rank + call;
    MPI_Allreduce(in, out, job->words, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    expect(job, out[0], sum_of_ranks + ranks * call);
    mark(job, call);
  }
  for (int word = 1; call > 0 && word < job->words; ++word)
    expect(job, out[word], sum_of_ranks + ranks * word);
  return call;
}

static double sent(const Job* job, int from, int to, int word) {
  return ((double)from * job->ranks + to) * job->words + word;
}

static int alltoall(const Job* job, double* in, double* out) {
  const int words = job->words, all = job->ranks * words;
  for (int at = 0; at < all; ++at) in[at] = sent(job, job->rank, at / words, at % words);
  int call = 0;
  for (; call < job->calls; ++call) {
    const int to = (job->rank + 1) % job->ranks, from = (job->rank + job->ranks - 1) % job->ranks;
    in[to * words] = -call;
    MPI_Alltoall(in, words, MPI_DOUBLE, out, words, MPI_DOUBLE, MPI_COMM_WORLD);
    expect(job, out[from * words], -call);
    out[from * words] = sent(job, from, job->rank, 0);
  }
  for (int at = 0; call > 0 && at < all; ++at)
    expect(job, out[at], sent(job, at / words, job->rank, at % words));
  return call;
}

// All poll for a message from rank 0, which sends it a second late.
static int poll_for_late_rank(const Job* job, double* in, double* out) {
  int call = 0;
  for (; call < job->calls; ++call) {
    if (job->rank == 0) sleep(1);
    for (int to = 1; job->rank == 0 && to < job->ranks; ++to) {
      in[0] = to + call;
      MPI_Send(in, 1, MPI_DOUBLE, to, 0, MPI_COMM_WORLD);
    }
    if (job->rank == 0) continue;
    MPI_Request request;
    MPI_Irecv(out, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; !done;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    expect(job, out[0], job->rank + call);
  }
  return call;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  if (argc != 4) MPI_Abort(MPI_COMM_WORLD, 2);
  Job job = {.words = atoi(argv[2]) / (int)sizeof(double), .calls = atoi(argv[3])};
  MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &job.ranks);

  const int is_alltoall = strcmp(argv[1], "alltoall") == 0;
  const size_t words = (size_t)job.words * (is_alltoall ? job.ranks : 1);
  double* buffers = malloc(2 * words * sizeof(double));
  if (buffers == NULL) return MPI_Abort(MPI_COMM_WORLD, 3);
  // Even a run without calls pays for the pages.
  memset(buffers, 0xff, 2 * words * sizeof(double));

  const double started = MPI_Wtime();
  const int checked = is_alltoall                    ? alltoall(&job, buffers, buffers + words)
                      : strcmp(argv[1], "poll") == 0 ? poll_for_late_rank(&job, buffers, buffers + words)
                                                     : allreduce(&job, buffers, buffers + words);
  printf("calls checked: %d, in seconds: %.9f\n", checked, MPI_Wtime() - started);
  free(buffers);
  return MPI_Finalize();
}
