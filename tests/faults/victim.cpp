// The MPI program to which things happen: `victim WHAT [NUMBER]`.
#include <mpi.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "tests/faults/scribbler.hpp"

namespace {

int rank = 0, ranks = 0;

void require(bool holds) {
  if (!holds) MPI_Abort(MPI_COMM_WORLD, 99);
}

// Into memory that nothing has written, so that Memcheck would complain if it missed the NIC's DMA.
void sum(int count, MPI_Comm comm = MPI_COMM_WORLD) {
  const std::vector<int> ones(count, 1);
  const auto sums = std::make_unique_for_overwrite<int[]>(count);  // NOLINT(modernize-avoid-c-arrays)
  int members = 0;
  MPI_Comm_size(comm, &members);
  MPI_Allreduce(ones.data(), sums.get(), count, MPI_INT, MPI_SUM, comm);
  require(std::count(sums.get(), sums.get() + count, members) == count);
}

void pass_round(int count, int mark) {
  const std::vector<int> out(count, mark);
  const auto in = std::make_unique_for_overwrite<int[]>(count);  // NOLINT(modernize-avoid-c-arrays)
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(in.get(), count, MPI_INT, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, &request);
  MPI_Send(out.data(), count, MPI_INT, (rank + 1) % ranks, 0, MPI_COMM_WORLD);
  for (int done = 0; done == 0;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  require(std::count(in.get(), in.get() + count, mark) == count);
}

MPI_Win share_memory() {
  MPI_Comm host = MPI_COMM_NULL;
  MPI_Win window = MPI_WIN_NULL;
  void* memory = nullptr;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Win_allocate_shared(4096, 1, MPI_INFO_NULL, host, &memory, &window);
  MPI_Comm_free(&host);
  return window;
}

void one_round(int round) {
  sum(1);
  pass_round(round % 2 == 0 ? 4 : 3000, round);
  if (round % 8 == 0) sum(3000);
}

void work(int rounds) {
  for (int round = 0; round < rounds; ++round) one_round(round);
  if (rank == 0) std::printf("done at %.12f\n", MPI_Wtime());
}

void work_for_ever(int /*unused*/) {
  for (int round = 0;; ++round) {
    one_round(round);
    if (round == 0 && rank == 0) dprintf(STDOUT_FILENO, "started\n");
    MPI_Win window = share_memory();
    MPI_Win_free(&window);
  }
}

// The terms differ so much in size that another order of adding gives other bits.
void digest(int rounds) {
  std::mt19937 random(rank);
  std::string results;
  const auto keep = [&](const std::vector<float>& values) {
    results.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
  };
  for (int round = 0; round < rounds; ++round) {
    const int piece = round % 4 == 3 ? 700 : 1 + round % 4, count = piece * ranks;
    std::vector<float> terms(count), sums(count);
    for (float& term : terms) term = std::tan(static_cast<float>(random() % 100'000));
    MPI_Allreduce(terms.data(), sums.data(), count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    keep(sums);
    MPI_Reduce(terms.data(), sums.data(), count, MPI_FLOAT, MPI_SUM, round % ranks, MPI_COMM_WORLD);
    MPI_Bcast(sums.data(), count, MPI_FLOAT, round % ranks, MPI_COMM_WORLD);
    keep(sums);
    MPI_Reduce_scatter_block(terms.data(), sums.data(), piece, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allgather(sums.data(), piece, MPI_FLOAT, terms.data(), piece, MPI_FLOAT, MPI_COMM_WORLD);
    keep(terms);
    one_round(round);
  }
  unsigned long own = std::hash<std::string>()(results), all = 0;
  MPI_Reduce(&own, &all, 1, MPI_UNSIGNED_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) std::printf("digest %lx\n", all);
}

// There are enough rounds after it for every ring to come round.
void work_and_scribble(int seed) {
  for (int round = 0; round < 200; ++round) {
    MPI_Request barrier = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    if (round == 3 + seed % 5 && rank == 1) {
      usleep(200);  // events come meanwhile
      weir::test::scribble(rank, seed);
    }
    one_round(round);
    MPI_Wait(&barrier, MPI_STATUS_IGNORE);
  }
}

// World ranks 1, 3, 5 and so on are "odds". Rank 3 waits for a message instead of their third sum.
void stray(int rank_5_computes) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  MPI_Comm_set_name(half, rank % 2 == 0 ? "evens" : "odds");
  sum(1, half);
  sum(1, half);
  if (rank == 3) MPI_Recv(nullptr, 0, MPI_INT, 0, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 5 && rank_5_computes != 0) {
    usleep(1000);  // until the others wait
    dprintf(STDOUT_FILENO, "started\n");
    for (volatile bool for_ever = true; for_ever;) continue;
  }
  sum(1, half);
}

// On the hosts a leaf is through with it, though rank 2 never comes.
void skip_a_reduction(int /*unused*/) {
  int value = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank != 2) MPI_Reduce(rank == 0 ? MPI_IN_PLACE : &rank, &value, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
}

void overrun(int /*unused*/) {
  const std::vector<int> values(4);
  if (rank == 1) std::printf("%d\n", *(values.data() + values.size()));
}

// As if the run ended before MPICH could remove it.
void leave_a_shared_file(int /*unused*/) {
  MPI_Win window = share_memory();
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (rank == 0 && line.find(std::getenv("WEIR_RUN")) != std::string::npos)
      dprintf(STDOUT_FILENO, "tagged\n");
  }
  std::string name = "/tmp/mpich_shar_tmpXXXXXX";
  if (rank == 0 && mkstemp(name.data()) >= 0) dprintf(STDOUT_FILENO, "%s\nstarted\n", name.c_str());
  work(1 << 30);
  MPI_Win_free(&window);
}

void broadcast(int mebibytes) {
  const auto word_at = [](std::size_t index) { return index * 0x9e3779b97f4a7c15; };
  std::vector<std::uint64_t> words((std::size_t{1} << 17) * mebibytes);
  for (std::size_t index = 0; rank == 0 && index < words.size(); ++index) words[index] = word_at(index);
  MPI_Bcast_c(words.data(), 8 * static_cast<MPI_Count>(words.size()), MPI_BYTE, 0, MPI_COMM_WORLD);
  for (std::size_t index = 0; index < words.size(); ++index) require(words[index] == word_at(index));
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(int)> deeds{
      {"work", work},          {"work_for_ever", work_for_ever},
      {"digest", digest},      {"scribble", work_and_scribble},
      {"stray", stray},        {"skip_a_reduction", skip_a_reduction},
      {"overrun", overrun},    {"leave_a_shared_file", leave_a_shared_file},
      {"broadcast", broadcast}};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  deeds.at(argv[1])(argc > 2 ? std::atoi(argv[2]) : 0);
  return MPI_Finalize();
}
