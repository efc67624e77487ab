/* `profiled SCENARIO`: MPI programs whose waiting is known, as they sleep where others would compute. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONG = 1 << 16 };

static int rank, ranks;
static char out[LONG], in[LONG];
static const char* argument = "";

static MPI_Comm named(const char* name) {
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_name(comm, name);
  return comm;
}

static void sum(MPI_Comm comm, int count) { MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, comm); }

static void poll_for(MPI_Request* request) {
  for (int done = 0; !done;) MPI_Test(request, &done, MPI_STATUS_IGNORE);
}

/* Rank r comes r ms late to each. */
static void late_ranks(void) {
  MPI_Request request, persistent;
  MPI_Comm blocking = named("blocking"), waited = named("waited"), polled = named("polled");
  MPI_Allreduce_init(out, in, 3, MPI_INT, MPI_SUM, named("persistent"), MPI_INFO_NULL, &persistent);
  for (int round = 0; round < 3; round++) {
    usleep(1000 * rank);
    sum(blocking, 3);
    usleep(1000 * rank);
    MPI_Iallreduce(out, in, 3, MPI_INT, MPI_SUM, waited, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    usleep(1000 * rank);
    MPI_Iallreduce(out, in, 3, MPI_INT, MPI_SUM, polled, &request);
    poll_for(&request);
    usleep(1000 * rank);
    MPI_Start(&persistent);
    MPI_Wait(&persistent, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&persistent);
}

/* Rank 1 comes 1 ms late to an exchange on a communicator of this name. */
static MPI_Comm late(const char* name) {
  MPI_Comm comm = named(name);
  if (rank == 1) usleep(1000);
  return comm;
}

static void receive_in(const char* way, MPI_Comm comm) {
  MPI_Request request;
  MPI_Message message;
  if (strcmp(way, "recv") == 0) {
    MPI_Recv(in, LONG, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
  } else if (strcmp(way, "mprobe") == 0) {
    MPI_Mprobe(1, 7, comm, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, LONG, MPI_BYTE, &message, MPI_STATUS_IGNORE);
  } else if (strcmp(way, "persistent") == 0) {
    MPI_Recv_init(in, LONG, MPI_BYTE, 1, 7, comm, &request);
    MPI_Startall(1, &request);
    MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
    MPI_Request_free(&request);
  } else {
    MPI_Irecv(in, LONG, MPI_BYTE, 1, 7, comm, &request);
    for (int done = 0; !done;) MPI_Testall(1, &request, &done, MPI_STATUSES_IGNORE);
  }
}

static void late_peer(void) {
  const char* ways[] = {"recv", "mprobe", "persistent", "testall"};
  for (int i = 0; i < 4; i++) {
    MPI_Comm comm = late(ways[i]);
    if (rank == 0) receive_in(ways[i], comm);
    if (rank == 1) MPI_Send(out, 100, MPI_BYTE, 0, 7, comm);
  }
  MPI_Sendrecv(out, 100, MPI_BYTE, 1 - rank, 0, in, 100, MPI_BYTE, 1 - rank, 0, late("sendrecv"),
               MPI_STATUS_IGNORE);

  const char* sends[] = {"long", "synchronous", "eager"};
  for (int i = 0; i < 3; i++) {
    MPI_Comm comm = late(sends[i]);
    if (rank == 0) (i == 1 ? MPI_Ssend : MPI_Send)(out, i == 0 ? LONG : 100, MPI_BYTE, 1, 0, comm);
    if (rank == 1) MPI_Recv(in, LONG, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
  }

  MPI_Comm both[] = {named("prompt"), named("tardy")};
  MPI_Request requests[2];
  for (int i = 0; i < 2; i++) {
    if (rank == 1) usleep(1000 * i);
    if (rank == 1) MPI_Isend(out, 100, MPI_BYTE, 0, 0, both[i], &requests[i]);
    if (rank == 0) MPI_Irecv(in + 100 * i, 100, MPI_BYTE, 1, 0, both[i], &requests[i]);
  }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

/* Pairs of ranks take turns to sum, and each pair's turn waits for a message from the one before. So the run
 * is longer by far more than any one rank spends in collectives. With "without", there are no sums. */
static void relay(void) {
  MPI_Comm pair;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &pair);
  if (rank % 2 == 0 && rank > 0) MPI_Recv(in, 1, MPI_INT, rank - 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int round = 0; round < 20; round++) {
    if (rank % 2 == 0) usleep(5);
    if (strcmp(argument, "without") != 0) sum(pair, LONG / 4);
  }
  if (rank % 2 == 0 && rank + 2 < ranks) MPI_Send(out, 1, MPI_INT, rank + 2, 0, MPI_COMM_WORLD);
}

/* The sums are hidden behind sleeps. */
static void overlapped(void) {
  for (int round = 0; round < 10; round++) {
    MPI_Request request;
    MPI_Iallreduce(out, in, LONG / 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    usleep(1000);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

/* On the hosts, each test does some of the sums' work. */
static void buckets(void) {
  enum { BUCKETS = 8, WORDS = 1 << 17 };
  static int sums[BUCKETS][WORDS];
  MPI_Request requests[BUCKETS];
  for (int bucket = 0, done; bucket < BUCKETS; bucket++) {
    MPI_Iallreduce(MPI_IN_PLACE, sums[bucket], WORDS, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[bucket]);
    usleep(50);
    MPI_Test(&requests[bucket], &done, MPI_STATUS_IGNORE);
  }
  for (int bucket = 0; bucket < BUCKETS; bucket++) MPI_Wait(&requests[bucket], MPI_STATUS_IGNORE);
}

static void communicators(void) {
  MPI_Comm half, inter;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  MPI_Comm_set_name(half, rank % 2 ? "odd" : argument);
  sum(half, 1);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, ranks - 1 - rank % 2, 0, &inter);
  MPI_Comm_set_name(inter, "across");
  MPI_Sendrecv_replace(in, 1, MPI_INT, (ranks - 1 - rank) / 2, 0, (ranks - 1 - rank) / 2, 0, inter,
                       MPI_STATUS_IGNORE);
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
  for (int round = 0; round < 50; round++) {
    MPI_Comm brief = named("brief");
    sum(brief, 1);
    MPI_Comm_free(&brief);
  }
}

static void crash(void) {
  for (int round = 0; round < 5; round++) sum(MPI_COMM_WORLD, 1);
  if (rank == 0) MPI_Recv(in, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  usleep(1000);
  raise(SIGKILL);
}

/* Far more notes than a journal holds, and with one rank no time passes. */
static void many(void) {
  for (int round = 0; round < atoi(argument); round++) sum(MPI_COMM_WORLD, 1);
}

int main(int argc, char** argv) {
  const struct {
    const char* name;
    void (*run)(void);
  } scenarios[] = {{"late_ranks", late_ranks}, {"late_peer", late_peer},
                   {"relay", relay},           {"overlapped", overlapped},
                   {"buckets", buckets},       {"communicators", communicators},
                   {"crash", crash},           {"many", many}};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc > 2) argument = argv[2];
  size_t found = 0;
  while (found < sizeof scenarios / sizeof *scenarios && strcmp(scenarios[found].name, argv[1]) != 0) found++;
  if (found == sizeof scenarios / sizeof *scenarios) MPI_Abort(MPI_COMM_WORLD, 2);
  scenarios[found].run();
  if (rank == 0) printf("%.12f\n", MPI_Wtime());
  return MPI_Finalize();
}
