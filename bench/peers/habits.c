// What MPI programs do besides collectives, each so many times or with so many things at once:  habits NAME
// AMOUNT
//
// Every rank checks what it gets. Rank r's partner is r ^ 1, so the number of ranks is even.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { long_words = 5000 };

static int rank, ranks;

static void expect(long found, long wanted) {
  if (found == wanted) return;
  fprintf(stderr, "rank %d has %ld in place of %ld\n", rank, found, wanted);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

// The process ends before any of it is wanted back.
static void* zeros(size_t count, size_t size) {
  void* memory = calloc(count, size);
  if (memory == NULL) MPI_Abort(MPI_COMM_WORLD, 3);
  return memory;
}

static void wait_for(int count, MPI_Request* requests) {
  MPI_Waitall(count, requests, zeros(count, sizeof(MPI_Status)));
}

static void nothing(int amount) { (void)amount; }

static void exchange(int amount) {
  for (long turn = 0, got = 0; turn < amount; ++turn) {
    MPI_Sendrecv(&turn, 1, MPI_LONG, rank ^ 1, 0, &got, 1, MPI_LONG, rank ^ 1, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    expect(got, turn);
  }
}

// All messages are sent before the first receive is posted, or the other way round.
static void pile_up(int amount, int words, int sends_first) {
  long* data = zeros((size_t)amount * words, sizeof(long));
  MPI_Request* requests = zeros(amount, sizeof(MPI_Request));
  const int sends = rank % 2;
  if (sends != sends_first) MPI_Barrier(MPI_COMM_WORLD);
  for (long each = 0; each < amount; ++each) {
    long* message = data + each * words;
    if (sends) {
      *message = each;
      MPI_Isend(message, words, MPI_LONG, rank ^ 1, (int)each, MPI_COMM_WORLD, &requests[each]);
    } else {
      MPI_Irecv(message, words, MPI_LONG, rank ^ 1, (int)each, MPI_COMM_WORLD, &requests[each]);
    }
  }
  if (sends == sends_first) MPI_Barrier(MPI_COMM_WORLD);
  wait_for(amount, requests);
  for (long each = 0; each < amount; ++each) expect(data[each * words], each);
}

static void unexpected(int amount) { pile_up(amount, 1, 1); }
static void unexpected_long(int amount) { pile_up(amount, long_words, 1); }
static void posted(int amount) { pile_up(amount, 1, 0); }
static void posted_long(int amount) { pile_up(amount, long_words, 0); }

static void put_and_get(int amount) {
  long *exposed = zeros(amount, sizeof(long)), *mine = zeros(amount, sizeof(long));
  MPI_Win window;
  MPI_Win_create(exposed, amount * (MPI_Aint)sizeof(long), sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD,
                 &window);
  MPI_Win_fence(0, window);
  for (int at = 0; at < amount; ++at) {
    mine[at] = at;
    MPI_Put(&mine[at], 1, MPI_LONG, rank ^ 1, at, 1, MPI_LONG, window);
  }
  MPI_Win_fence(0, window);
  for (int at = 0; at < amount; ++at)
    MPI_Get(&mine[amount - 1 - at], 1, MPI_LONG, rank ^ 1, at, 1, MPI_LONG, window);
  MPI_Win_fence(0, window);
  for (int at = 0; at < amount; ++at) expect(mine[amount - 1 - at], at);
  MPI_Win_free(&window);
}

static void shared_counter(int amount) {
  long counter = 0, one = 1, before = 0;
  MPI_Win window;
  MPI_Win_create(&counter, sizeof counter, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock_all(0, window);
  for (int turn = 0; turn < amount; ++turn) {
    MPI_Fetch_and_op(&one, &before, MPI_LONG, 0, 0, MPI_SUM, window);
    MPI_Win_flush(0, window);
  }
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  expect(counter, rank == 0 ? (long)amount * ranks : 0);
}

static void strided(int amount) {
  long* data = zeros(3 * (size_t)amount, sizeof(long));
  MPI_Datatype column;
  MPI_Type_vector(amount, 1, 3, MPI_LONG, &column);
  MPI_Type_commit(&column);
  for (long at = 0; rank == 0 && at < amount; ++at) data[3 * at] = at;
  MPI_Bcast(data, 1, column, 0, MPI_COMM_WORLD);
  MPI_Sendrecv(data, 1, column, rank ^ 1, 0, data + 1, 1, column, rank ^ 1, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  for (long at = 0; at < amount; ++at) expect(data[3 * at + 1], at);
  MPI_Type_free(&column);
}

static void count_members(MPI_Comm communicator) {
  int members = 1, size = 0;
  MPI_Allreduce(MPI_IN_PLACE, &members, 1, MPI_INT, MPI_SUM, communicator);
  MPI_Comm_size(communicator, &size);
  expect(members, size);
}

static void split_and_free(int amount) {
  for (int turn = 0; turn < amount; ++turn) {
    MPI_Comm part;
    MPI_Comm_split(MPI_COMM_WORLD, rank % (2 + turn % 3), rank, &part);
    count_members(part);
    MPI_Comm_free(&part);
  }
}

static void duplicates(int amount) {
  MPI_Comm* copies = zeros(amount, sizeof(MPI_Comm));
  for (int each = 0; each < amount; ++each) MPI_Comm_dup(MPI_COMM_WORLD, &copies[each]);
  for (int each = 0; each < 3 * amount; ++each) count_members(copies[each % amount]);
  for (int each = 0; each < amount; ++each) MPI_Comm_free(&copies[each]);
}

static void start_many(int amount, int scans) {
  long* sums = zeros(amount, sizeof(long));
  MPI_Request* requests = zeros(amount, sizeof(MPI_Request));
  for (int each = 0; each < amount; ++each) {
    sums[each] = each;
    (scans ? MPI_Iscan : MPI_Iallreduce)(MPI_IN_PLACE, &sums[each], 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD,
                                         &requests[each]);
  }
  wait_for(amount, requests);
  for (long each = 0; each < amount; ++each) expect(sums[each], each * (scans ? rank + 1 : ranks));
}

static void iallreduces(int amount) { start_many(amount, 0); }
static void iscans(int amount) { start_many(amount, 1); }

static const struct {
  const char* name;
  void (*run)(int amount);
} habits[] = {{"nothing", nothing},
              {"exchange", exchange},
              {"unexpected", unexpected},
              {"unexpected-long", unexpected_long},
              {"posted", posted},
              {"posted-long", posted_long},
              {"put-and-get", put_and_get},
              {"shared-counter", shared_counter},
              {"strided", strided},
              {"split-and-free", split_and_free},
              {"duplicates", duplicates},
              {"iallreduces", iallreduces},
              {"iscans", iscans}};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (size_t each = 0; argc == 3 && each < sizeof habits / sizeof habits[0]; ++each) {
    if (strcmp(argv[1], habits[each].name) != 0) continue;
    habits[each].run(atoi(argv[2]));
    return MPI_Finalize();
  }
  return MPI_Abort(MPI_COMM_WORLD, 2);
}
