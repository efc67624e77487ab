// The MPI program behind `weir bench`: weir-bench PLAN FILE. The first member of each communicator appends a
// line to FILE for each size.
#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>

#include "bench/stopwatch.hpp"

namespace weir::bench {
namespace {

// Simulated times repeat, but for the phase of the switches' clock, and long calls are slow to simulate.
unsigned iterations_for(const Plan& plan, std::uint64_t size) {
  if (plan.iterations != 0) return plan.iterations;
  return size <= 4096 ? 3 : 1;
}

// Only members call, so a pingpong between two ranks of many costs the rest nothing.
MPI_Comm communicator_of(const std::vector<unsigned>& members, int ranks) {
  if (std::ssize(members) == ranks) return MPI_COMM_WORLD;
  const std::vector<int> listed(members.begin(), members.end());
  MPI_Group world = MPI_GROUP_NULL, group = MPI_GROUP_NULL;
  MPI_Comm communicator = MPI_COMM_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, static_cast<int>(listed.size()), listed.data(), &group);
  MPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &communicator);
  MPI_Group_free(&group);
  MPI_Group_free(&world);
  return communicator;
}

void run(const Plan& plan, const std::string& file, unsigned rank, int ranks) {
  const unsigned own = rank % plan.communicators;
  const std::vector<unsigned> members = plan.members(own, ranks);
  const bool is_member = std::ranges::count(members, rank) > 0;
  Stopwatch stopwatch(plan, is_member ? communicator_of(members, ranks) : MPI_COMM_NULL);

  for (const std::uint64_t size : plan.sizes(ranks)) {
    const unsigned iterations = iterations_for(plan, size);
    Measurement found{size, own};
    for (unsigned turn = 0; turn < plan.communicators; ++turn) {
      const Timing timing = stopwatch.measure({size, is_member && turn == own}, iterations);
      if (turn == own) found.alone = timing;
    }
    if (plan.communicators > 1 || plan.overlap) {
      const std::chrono::nanoseconds sleep(plan.overlap ? std::llround(found.alone.whole.mean() * 1e9) : 0);
      found.beside = stopwatch.measure({size, true, sleep}, iterations);
      found.sleep_seconds = std::chrono::duration<double>(sleep).count();
    }
    if (rank == members[0] && !(std::ofstream(file, std::ios::app) << encode(found) + "\n" << std::flush)) {
      throw std::runtime_error("cannot write " + file);
    }
  }
}

}  // namespace
}  // namespace weir::bench

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "weir-bench is started by `weir bench`; try: weir bench allreduce -n 16\n");
    return 2;
  }
  // Each call has new buffers, and fresh pages for them would cost more than filling them does.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    weir::bench::run(weir::bench::decode_plan(argv[1]), argv[2], rank, ranks);
  } catch (const std::exception& error) {
    fmt::print(stderr, "weir bench: rank {}: {}\n", rank, error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
