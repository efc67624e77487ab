// weir-algorithms FIGURE [COLLECTIVES [SIZES [MACHINE]...]]
#include <algorithm>
#include <map>

#include "bench/algorithms/figures.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::race {
namespace {

constexpr const char* usage = R"(usage: weir-algorithms FIGURE [COLLECTIVES [SIZES [MACHINE]...]]

  mpich    --collectives host against --collectives mpich
  choice   the model's choice against the best, where the model was not adjusted
  switch   the switch against the best allreduce on the hosts
  start    the real CPU time of choosing and starting a repeated collective

Each figure has its own points. To change them give lists with commas, or - to keep one, and options of `weir run`:
  weir-algorithms mpich bcast,scan 8,4K,1M '-n 64 --ppn 4' '-n 27 --platform torus-3d'
A collective may have a largest size, as in alltoall:64K.
)";

const std::string families =
    "barrier,bcast,reduce,allreduce,gather,gatherv,scatter,scatterv,allgather,reduce_scatter,scan,exscan,"
    "alltoall,alltoallv";

// The simulator's work grows with the bytes on all links and with the messages, so larger machines get fewer
// long sizes, and fewer of the collectives in which every rank sends to every other.
const std::string sizes = "8,64,512,4K,16K,64K,512K,4M", both = "mpich,host";
const Grids against_mpich{
    {{"-n 16"}, families + ",allgatherv,reduce_scatter_block,alltoallw", sizes, both},
    {{"-n 48"}, families, sizes, both},
    {{"-n 128 --ppn 8", "-n 100", "-n 128"}, families, "8,512,16K,256K", both},
    {{"-n 384 --ppn 8"},
     "barrier,bcast,reduce,allreduce,gather,gatherv,scatter,scatterv,allgather,reduce_scatter,scan,exscan,"
     "alltoall:8,alltoallv:8",
     "8,64K",
     both},
    {{"-n 800 --ppn 8", "-n 1024 --ppn 8"},
     "barrier,bcast,reduce,allreduce,gather,gatherv,scatter,scatterv,allgather:8,reduce_scatter:8,scan:8,"
     "exscan:8,alltoall:8",
     "8,64K",
     both}};

// The model was adjusted on other rank counts, sizes and keys; docs/algorithms.md lists them. These points
// were fixed before its last change. Adjusting it on them makes the figure worthless, until new ones are
// chosen.
const Grids held_out{
    {{"-n 7", "-n 14 --platform full", "-n 18 --platform torus-3d",
      "-n 26 --set switch.cycle=2.56ns --set host.reduce_bandwidth=20GB/s", "-n 36 --platform dragonfly",
      "-n 45 --ppn 5", "-n 52 --set link.latency=250ns --set host.overhead=120ns"},
     families,
     "40,1400,20000,150000",
     "auto,host,every:2:12"}};

const Grids against_hosts{
    {{"-n 128"}, "allreduce", "8,16,32,64,128,256,512,1K,2K,4K,8K,16K,32K,64K", "switch,every:1.3:10"},
    {{"-n 128"}, "allreduce", "128K,256K,512K", "switch,every:1.3:8"},
    {{"-n 128"}, "allreduce", "1M,2M,4M", "switch,every:1.3:4"}};

struct Figure {
  void (*measure)(const Grids&);
  Grids grids;
};

const std::map<std::string, Figure> figures{
    {"mpich", {host_against_mpich, against_mpich}},
    {"choice", {choice_against_best, held_out}},
    {"switch", {switch_against_hosts, against_hosts}},
    {"start",
     {start_cost,
      {{{"-n 128", "-n 128 --collectives host", "-n 128 --ppn 8", "-n 2", "-n 2 --collectives host"}}}}},
};

// What is given takes the place of the figure's own. Other machines get the lists of its first grid.
Grids changed(Grids grids, const std::vector<std::string>& arguments) {
  const auto is_given = [&](std::size_t index) {
    return index < arguments.size() && arguments[index] != "-";
  };
  const bool has_one_machine =
      std::ranges::all_of(grids, [&](const Grid& grid) { return grid.machines == grids[0].machines; });
  if (is_given(3) || (is_given(2) && has_one_machine)) grids.resize(1);
  for (Grid& grid : grids) {
    if (is_given(1)) grid.collectives = arguments[1];
    if (is_given(2)) grid.sizes = arguments[2];
    if (is_given(3)) grid.machines.assign(arguments.begin() + 3, arguments.end());
  }
  return grids;
}

}  // namespace
}  // namespace weir::race

int main(int argc, char** argv) {
  using namespace weir::race;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty() || !figures.contains(arguments[0])) {
    fmt::print(stderr, "{}", usage);
    return 2;
  }
  const auto& [measure, grids] = figures.at(arguments[0]);
  try {
    weir::speed::catch_interruptions();
    measure(changed(grids, arguments));
  } catch (const std::exception& error) {
    fmt::print(stderr, "weir-algorithms: {}\n", error.what());
    return 1;
  }
}
