// weir-algorithms FIGURE [COLLECTIVES [SIZES [MACHINE]...]]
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
)";

const std::string families =
    "barrier,bcast,reduce,allreduce,gather,gatherv,scatter,scatterv,allgather,reduce_scatter,scan,exscan,"
    "alltoall,"
    "alltoallv";

struct Figure {
  void (*measure)(const Grid&);
  Grid grid;
};

const std::map<std::string, Figure> figures{
    {"mpich",
     {host_against_mpich,
      {{"-n 16", "-n 48", "-n 100", "-n 128", "-n 128 --ppn 8", "-n 384 --ppn 8", "-n 800 --ppn 8",
        "-n 1024 --ppn 8"},
       families + ",allgatherv,reduce_scatter_block,alltoallw",
       "8,64,512,4K,16K,64K,512K,4M"}}},
    // The model was adjusted on the presets default, oversubscribed and torus-2d, with 16, 48 and 100 ranks,
    // or 64 at 8 a host, and sizes that are powers of two. These points were fixed before that.
    {"choice",
     {choice_against_best,
      {{"-n 27 --platform torus-3d", "-n 40 --platform dragonfly", "-n 22 --platform full",
        "-n 72 --set link.latency=500ns --set host.overhead=200ns",
        "-n 30 --set switch.cycle=1.28ns --set host.reduce_bandwidth=10GB/s", "-n 60 --ppn 3", "-n 6"},
       families,
       "24,696,12000,100000,700000"}}},
    {"switch",
     {switch_against_hosts,
      {{"-n 128"}, "allreduce", "8,16,32,64,128,256,512,1K,2K,4K,8K,16K,32K,64K,128K,256K,512K,1M,2M,4M"}}},
    {"start",
     {start_cost,
      {{"-n 128", "-n 128 --collectives host", "-n 128 --ppn 8", "-n 2", "-n 2 --collectives host"}}}},
};

}  // namespace
}  // namespace weir::race

int main(int argc, char** argv) {
  using namespace weir::race;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty() || !figures.contains(arguments[0])) {
    fmt::print(stderr, "{}", usage);
    return 2;
  }
  auto [measure, grid] = figures.at(arguments[0]);
  if (argc > 2 && arguments[1] != "-") grid.collectives = arguments[1];
  if (argc > 3 && arguments[2] != "-") grid.sizes = arguments[2];
  if (argc > 4) grid.machines.assign(arguments.begin() + 3, arguments.end());
  try {
    weir::speed::catch_interruptions();
    measure(grid);
  } catch (const std::exception& error) {
    fmt::print(stderr, "weir-algorithms: {}\n", error.what());
    return 1;
  }
}
