// weir-race COLLECTIVES SIZES FIELD, each a list with commas; or weir-race start.
#include <fmt/core.h>
#include <mpi.h>

#include <sstream>

#include "bench/algorithms/race/race.hpp"

namespace weir::race {
namespace {

// The search for entrants is slow, so one rank makes it.
std::vector<Entrant> shared(const std::vector<Entrant>& found) {
  std::string text;
  for (const Entrant& each : found) {
    text += fmt::format("{} {} {}\n", each.bytes, each.predicted_seconds, each.rule);
  }
  int length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, 0, MPI_COMM_WORLD);

  std::vector<Entrant> entrants;
  std::istringstream lines(text);
  for (Entrant each{}; std::getline(lines >> each.bytes >> each.predicted_seconds >> std::ws, each.rule);) {
    each.collective = host::parse_collective(each.rule.substr(0, each.rule.find(' ')));
    entrants.push_back(each);
  }
  return entrants;
}

}  // namespace
}  // namespace weir::race

int main(int argc, char** argv) {
  using namespace weir::race;
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    const Job job{weir::host::decode_costs(std::getenv("WEIR_COSTS")), ranks};
    if (argc == 2 && std::string(argv[1]) == "start") {
      measure_start(job);
    } else if (argc == 4) {
      time_all(shared(rank == 0 ? entrants_for(job, argv[1], argv[2], argv[3]) : std::vector<Entrant>()));
    } else {
      throw std::invalid_argument("it is started by weir-algorithms");
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "weir-race: {}\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
