#include <fmt/core.h>
#include <mpi.h>

#include <ctime>

#include "bench/algorithms/race/race.hpp"
#include "host-lib/plans.hpp"
#include "host-lib/schedule/executor.hpp"

namespace weir::race {
namespace {

// Takes every step, and finishes none.
class NoNetwork final : public host::Transport {
 public:
  Posted send(host::StepIndex, const host::Step&, const std::byte*) override { return Posted::under_way; }
  void receive(host::StepIndex, const host::Step&, std::byte*) override {}
  Posted offload(host::StepIndex, const host::Step&, const std::byte*, std::byte*) override {
    return Posted::under_way;
  }
  void reduce(const std::byte*, const std::byte*, std::byte*, host::Size) override {}
  void copy(const std::byte*, std::byte*, host::Size) override {}
  void poll() override {}
};

double cpu_nanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

// The median of several batches, for one call.
template <class Call, class Between>
double cost_of(int calls, const Call& call, const Between& between) {
  std::vector<double> batches(21);
  for (double& batch : batches) {
    const double start = cpu_nanoseconds();
    for (int index = 0; index < calls; ++index) call(index);
    batch = (cpu_nanoseconds() - start) / calls;
    between();
  }
  std::ranges::sort(batches);
  return batches[batches.size() / 2];
}

// Looks the plan up, starts its schedule, and hands over every step that can begin.
double library_cost(const Job& job, host::Mode mode) {
  host::Plans plans(std::make_shared<host::Planner>(job.costs, job.placement()), 0, mode);
  const host::Problem problem{host::Collective::allreduce, sizeof(double), sizeof(double)};
  const host::Facts facts{problem.collective, job.ranks};
  const std::shared_ptr<const host::Plan> plan = plans.find(problem, facts);
  NoNetwork network;
  host::Executor executor(plan->schedule, network);
  std::array<std::byte, sizeof(double)> in{}, out{};
  const auto call = [&](int /*index*/) {
    if (plans.find(problem, facts) != plan) throw std::logic_error("the plan was not kept");
    executor.start(in.data(), out.data());
    executor.advance();
  };
  return cost_of(20000, call, [] {});
}

// All of MPI_Iallreduce: MPICH's checks and request, the netmod, libfabric and the driver's ring.
double mpi_cost() {
  std::array<MPI_Request, 8> requests{};
  std::array<double, requests.size()> values{};
  const auto call = [&](int index) {
    MPI_Iallreduce(MPI_IN_PLACE, &values[index], 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &requests[index]);
  };
  return cost_of(requests.size(), call,
                 [&] { MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE); });
}

}  // namespace

void measure_start(const Job& job) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double whole = mpi_cost();
  if (rank != 0) return;
  const host::Mode mode = host::parse_mode(std::getenv("WEIR_COLLECTIVES"));
  fmt::print("library {:.0f}\nwhole {:.0f}\n", library_cost(job, mode), whole);
}

}  // namespace weir::race
