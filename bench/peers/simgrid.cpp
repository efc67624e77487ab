// CPU-seconds for one collective call, beside SimGrid's SMPI.
#include <array>

#include "bench/peers/comparisons.hpp"
#include "bench/peers/figures.hpp"
#include "bench/peers/mpi_program.hpp"

namespace weir::speed {
namespace {

enum Side : std::uint8_t { simgrid, weir_auto, weir_mpich, sides };

struct Case {
  const char* name;
  Workload workload;
  // Both runs make these calls, so that first-call costs cancel; none where one call takes SimGrid minutes.
  unsigned base_calls;
  std::array<unsigned, sides> extra_calls;  // a first guess at enough
};

const std::vector<Case> cases{
    {"allreduce-8-64", {"allreduce", 8, 64}, 1, {500, 800, 150}},
    {"allreduce-8-256", {"allreduce", 8, 256}, 1, {60, 400, 50}},
    {"allreduce-8-1024", {"allreduce", 8, 1024}, 1, {15, 300, 30}},
    {"allreduce-64K-64", {"allreduce", 65536, 64}, 1, {80, 150, 40}},
    {"allreduce-64K-256", {"allreduce", 65536, 256}, 1, {16, 60, 15}},
    {"allreduce-64K-1024", {"allreduce", 65536, 1024}, 1, {5, 40, 10}},
    {"allreduce-1M-64", {"allreduce", 1 << 20, 64}, 1, {8, 16, 6}},
    {"allreduce-1M-256", {"allreduce", 1 << 20, 256}, 1, {3, 8, 3}},
    {"allreduce-1M-1024", {"allreduce", 1 << 20, 1024}, 1, {2, 6, 2}},
    {"alltoall-1K-64", {"alltoall", 1024, 64}, 1, {20, 30, 30}},
    {"alltoall-1K-256", {"alltoall", 1024, 256}, 1, {2, 5, 5}},
    {"alltoall-1K-1024", {"alltoall", 1024, 1024}, 0, {1, 1, 1}},
};

// Weir's fitted fat trees of 16-port switches: levels; children; parents; parallel links.
const char* shape_of(unsigned hosts) {
  return hosts == 64 ? "2;8,8;1,4;1,2" : hosts == 256 ? "3;8,8,4;1,8,2;1,1,4" : "3;8,8,16;1,8,8;1,1,1";
}

Words smpirun_line(const Workbench& bench, const std::string& smpirun, unsigned hosts) {
  const std::string platform = fmt::format(R"(<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="tree" prefix="host" suffix="" radical="0-{}" speed="1Gf" bw="100Gbps" lat="100ns"
           loopback_bw="20GBps" loopback_lat="0ns" topology="FAT_TREE" topo_parameters="{}"/>
</platform>
)",
                                           hosts - 1, shape_of(hosts));
  std::string names;
  for (unsigned host = 0; host < hosts; ++host) names += fmt::format("host{}\n", host);
  // The program has no globals, so SMPI is spared a copy of it for each rank.
  return {smpirun,
          "-platform",
          bench.write("platform.xml", platform),
          "-hostfile",
          bench.write("hosts.txt", names),
          "-no-privatize",
          "--cfg=smpi/coll-selector:mpich",
          "--cfg=smpi/simulate-computation:no",
          "--log=root.thres:warning"};
}

struct Call {
  double cpu_seconds, simulated_seconds;
};

Call measure(const Workbench& bench, const MpiProgram& program, const Words& launcher, const Case& each,
             Side side) {
  std::vector<std::pair<std::uint64_t, double>> simulated;
  const Trial trial = [&](std::uint64_t calls) {
    const MpiRun run = program.run({launcher}, each.workload, calls);
    simulated.emplace_back(calls, run.simulated_seconds);
    return Work{run.cpu_seconds, static_cast<double>(calls)};
  };
  const double cpu_seconds = seconds_a_unit(trial, each.base_calls, bench.scaled(each.extra_calls.at(side)));
  const auto first = simulated.front(), last = simulated.back();
  return {cpu_seconds, (last.second - first.second) / (last.first - first.first)};
}

// SMPI spends its first allreduce learning which ranks share a host, which on 1,024 ranks outweighs a hundred
// calls. It is one process, so a single run can read its CPU time at both counts.
Call measure_in_one_run(const Workbench& bench, const MpiProgram& program, const Words& launcher,
                        const Case& each) {
  const std::uint64_t calls = bench.scaled(each.extra_calls[simgrid]);
  const MpiRun run = program.run({launcher}, each.workload, calls + 2);
  const auto a_call = [&](const std::string& mark) {
    const std::vector<double> marks = run.numbers_after(mark);
    require(marks.size() == 2 && marks[1] > marks[0], "SimGrid printed no two rising values of '{}'", mark);
    return (marks[1] - marks[0]) / calls;
  };
  return {a_call("CPU mark:"), a_call("simulated mark:")};
}

}  // namespace

Words simgrid_cases() { return names_of(cases); }

void compare_with_simgrid(const Workbench& bench, const std::string& smpicc, const std::string& smpirun) {
  const MpiProgram for_simgrid(bench, smpicc), for_weir(bench);
  fmt::print(
      "# One call, without start-up, on a 100 Gb/s fat tree; no compute; every rank checks its results.\n"
      "# Weir runs with --collectives auto and mpich. A ratio is SimGrid's CPU time over Weir's.\n"
      "# {:<18}{:^33}{:^18}{:^30}\n# {:<18}{:>11}{:>11}{:>11}{:>9}{:>9}{:>10}{:>10}{:>10}\n",
      "", "CPU-seconds", "ratio", "simulated us", "case", "SimGrid", "auto", "mpich", "auto", "mpich",
      "SimGrid", "auto", "mpich");

  std::vector<double> auto_ratios, mpich_ratios;
  for (const Case& each : cases) {
    if (!bench.picks(each.name)) continue;
    const auto on_weir = [&](const char* mode, Side side) {
      return measure(bench, for_weir, bench.weir("run", {"--collectives", mode, "--compute", "none"}), each,
                     side);
    };
    const Words smpi = smpirun_line(bench, smpirun, each.workload.ranks);
    const Call peer = each.workload.operation == "allreduce"
                          ? measure_in_one_run(bench, for_simgrid, smpi, each)
                          : measure(bench, for_simgrid, smpi, each, simgrid);
    const Call automatic = on_weir("auto", weir_auto), mpich = on_weir("mpich", weir_mpich);
    auto_ratios.push_back(peer.cpu_seconds / automatic.cpu_seconds);
    mpich_ratios.push_back(peer.cpu_seconds / mpich.cpu_seconds);
    fmt::print("{:<20}{:>#11.3g}{:>#11.3g}{:>#11.3g}{:>9.2f}{:>9.2f}{:>10.1f}{:>10.1f}{:>10.1f}\n", each.name,
               peer.cpu_seconds, automatic.cpu_seconds, mpich.cpu_seconds, auto_ratios.back(),
               mpich_ratios.back(), 1e6 * peer.simulated_seconds, 1e6 * automatic.simulated_seconds,
               1e6 * mpich.simulated_seconds);
  }
  print_mean("auto, geometric mean", auto_ratios, cases.size(), 2);
  print_mean("mpich, geometric mean", mpich_ratios, cases.size(), 1);
}

}  // namespace weir::speed
