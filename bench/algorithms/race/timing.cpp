#include <fmt/core.h>
#include <mpi.h>

#include <ctime>
#include <memory>

#include "bench/algorithms/race/race.hpp"
#include "driver/clock/rank.h"

namespace weir::race {
namespace {

// The vectors are zeros: no time depends on the values, and `weir bench` and the tests check results.
class Caller {
 public:
  Caller(host::Size most_bytes, int ranks)
      : ranks_(ranks),
        in_(static_cast<double*>(std::calloc(most_bytes + 1, 1)), std::free),
        out_(static_cast<double*>(std::calloc(most_bytes + 1, 1)), std::free),
        counts_(ranks),
        places_(ranks),
        byte_places_(ranks),
        types_(ranks, MPI_DOUBLE) {}

  void call(host::Collective collective, host::Size bytes) {
    const int count = static_cast<int>(bytes / sizeof(double)) / (has_blocks(collective) ? ranks_ : 1);
    for (int rank = 0; rank < ranks_; ++rank) {
      counts_[rank] = count;
      places_[rank] = rank * count;
      byte_places_[rank] = rank * count * static_cast<int>(sizeof(double));
    }
    dispatch(collective, count);
  }

 private:
  int dispatch(host::Collective collective, int count) {
    using enum host::Collective;
    const MPI_Comm all = MPI_COMM_WORLD;
    const MPI_Datatype type = MPI_DOUBLE;
    double *const in = in_.get(), *const out = out_.get();
    const int *const counts = counts_.data(), *const places = places_.data();
    // clang-format off
    switch (collective) {
      case bcast:          return MPI_Bcast(out, count, type, 0, all);
      case reduce:         return MPI_Reduce(in, out, count, type, MPI_SUM, 0, all);
      case allreduce:      return MPI_Allreduce(in, out, count, type, MPI_SUM, all);
      case gather:         return MPI_Gather(in, count, type, out, count, type, 0, all);
      case gatherv:        return MPI_Gatherv(in, count, type, out, counts, places, type, 0, all);
      case scatter:        return MPI_Scatter(in, count, type, out, count, type, 0, all);
      case scatterv:       return MPI_Scatterv(in, counts, places, type, out, count, type, 0, all);
      case allgather:      return MPI_Allgather(in, count, type, out, count, type, all);
      case allgatherv:     return MPI_Allgatherv(in, count, type, out, counts, places, type, all);
      case reduce_scatter: return MPI_Reduce_scatter(in, out, counts, type, MPI_SUM, all);
      case scan:           return MPI_Scan(in, out, count, type, MPI_SUM, all);
      case exscan:         return MPI_Exscan(in, out, count, type, MPI_SUM, all);
      case alltoall:       return MPI_Alltoall(in, count, type, out, count, type, all);
      case alltoallv:      return MPI_Alltoallv(in, counts, places, type, out, counts, places, type, all);
      case alltoallw:
        return MPI_Alltoallw(in, counts, byte_places_.data(), types_.data(), out, counts, byte_places_.data(),
                             types_.data(), all);
      case reduce_scatter_block: return MPI_Reduce_scatter_block(in, out, count, type, MPI_SUM, all);
      default:                   return MPI_Barrier(all);
    }
    // clang-format on
  }

  int ranks_;
  std::unique_ptr<double, decltype(&std::free)> in_, out_;
  std::vector<int> counts_, places_, byte_places_;
  std::vector<MPI_Datatype> types_;
};

void set_rule(const std::string& rule) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "weir_collectives", rule.c_str());
  MPI_Comm_set_info(MPI_COMM_WORLD, info);
  MPI_Info_free(&info);
}

// No call takes a simulated second, so all ranks wait for the same one.
void wait_for_next_second() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  time = {time.tv_sec + 1, 0};
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr);
}

}  // namespace

void time_all(const std::vector<Entrant>& entrants) {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  constexpr host::Size needs_a_window = 16 << 10;
  host::Size most_bytes = needs_a_window;
  for (const Entrant& entrant : entrants) most_bytes = std::max(most_bytes, entrant.bytes);
  Caller caller(most_bytes, ranks);

  // The group is set up before anything is timed.
  set_rule("all switch segment=0");
  caller.call(host::Collective::allreduce, needs_a_window);

  std::vector<double> seconds;
  std::vector<const char*> labels;
  for (const Entrant& entrant : entrants) {
    set_rule(entrant.rule);
    wait_for_next_second();
    const double start = MPI_Wtime();
    caller.call(entrant.collective, entrant.bytes);
    seconds.push_back(MPI_Wtime() - start);
    const char *path = nullptr, *reason = nullptr;
    weir_rank_last_collective(&path, &labels.emplace_back(), &reason);
  }

  wait_for_next_second();
  std::vector<double> longest(seconds.size());
  MPI_Reduce(seconds.data(), longest.data(), static_cast<int>(seconds.size()), MPI_DOUBLE, MPI_MAX, 0,
             MPI_COMM_WORLD);
  for (std::size_t index = 0; rank == 0 && index < entrants.size(); ++index) {
    const Entrant& entrant = entrants[index];
    fmt::print("race\t{}\t{}\t{:.6g}\t{:.6g}\t{}\t{}\n", name_of(entrant.collective), entrant.bytes,
               longest[index], entrant.predicted_seconds, entrant.rule.substr(entrant.rule.find(' ') + 1),
               labels[index]);
  }
}

}  // namespace weir::race
