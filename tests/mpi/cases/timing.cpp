// What calls cost. Rank 0 prints lines of a name and a simulated time in nanoseconds.
#include <unistd.h>

#include <cstdio>
#include <ctime>

#include "tests/mpi/cases/cases.hpp"

namespace weir::test {
namespace {

constexpr int megabyte = 1'000'000;

// Ranks start together, at a whole millisecond.
template <class Work>
void report(const World& world, const char* name, const Work& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const auto now = static_cast<long>(MPI_Wtime() * 1e9);
  const timespec rest{0, 1'000'000 - now % 1'000'000};
  nanosleep(&rest, nullptr);
  const double start = MPI_Wtime();
  work();
  if (world.rank == 0) std::printf("%s %.3f\n", name, (MPI_Wtime() - start) * 1e9);
}

void local_costs(const World& world) {
  std::vector<int> in(megabyte / 2), out(megabyte / 2);
  MPI_Datatype strided = MPI_DATATYPE_NULL;
  MPI_Type_vector(megabyte / 4, 1, 2, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  const auto copy = [&](int count, MPI_Datatype type, int ints) {
    MPI_Allgather(in.data(), count, type, out.data(), ints, MPI_INT, MPI_COMM_SELF);
  };
  report(world, "nothing", [] {});
  report(world, "reduce", [&] { MPI_Reduce_local(in.data(), out.data(), megabyte / 4, MPI_INT, MPI_SUM); });
  report(world, "short_copy", [&] { copy(250, MPI_INT, 250); });
  report(world, "long_copy", [&] { copy(megabyte / 4, MPI_INT, megabyte / 4); });
  report(world, "strided_copy", [&] { copy(1, strided, megabyte / 4); });
  MPI_Type_free(&strided);
}

// One way, from rank 1 to rank 0.
void message_costs(const World& world) {
  std::vector<char> bytes(megabyte);
  for (const int length : {8, 10'000, megabyte / 4}) {
    report(world, std::to_string(length).c_str(), [&] {
      if (world.rank == 1) MPI_Send(bytes.data(), length, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
      if (world.rank == 0) MPI_Recv(bytes.data(), length, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    });
  }
}

// The time is that of MPI_Wait alone, after a sleep far longer than the allreduce.
void overlap(const World& world) {
  std::vector<int> values(20000, 1);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), 20000, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
  usleep(10000);
  const double start = MPI_Wtime();
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (world.rank == 0) std::printf("wait %.3f\n", (MPI_Wtime() - start) * 1e9);
  require(values == std::vector(20000, world.size));
}

void started(const World& world) {
  if (world.rank == 0) std::printf("started %.3f\n", MPI_Wtime() * 1e9);
}

}  // namespace

Cases timing_cases() {
  return {{"local_costs", local_costs},
          {"message_costs", message_costs},
          {"overlap", overlap},
          {"started", started}};
}

}  // namespace weir::test
