// The time and memory of large runs, against Weir's own limits.
#include <array>

#include "bench/peers/comparisons.hpp"
#include "bench/peers/figures.hpp"
#include "bench/peers/mpi_program.hpp"
#include "bench/peers/traffic.hpp"

namespace weir::speed {
namespace {

constexpr double mebibyte = 1 << 20, gibibyte = 1 << 30;

void print_row(const char* what, double measured, double limit) {
  fmt::print("  {:<52}{:>10.3f}{:>8}  {}\n", what, measured, limit, verdict(measured <= limit));
}

void many_ranks(const Workbench& bench) {
  const MpiProgram program(bench);
  const Workload workload{"allreduce", 8, 1024};
  const MpiRun timed = program.run({bench.weir("run", {})}, workload, 100);
  const MpiRun sampled = program.run({.words = bench.weir("run", {}), .samples_memory = true}, workload, 100);
  require(sampled.peak_bytes > 0, "the run's memory could not be read from /proc");
  fmt::print("1,024 ranks start, run 100 allreduces of 8 B and end, in {:.2f} CPU-seconds\n",
             timed.cpu_seconds);
  print_row("wall-clock seconds", timed.wall_seconds, 15);
  print_row("GiB of all processes (PSS), sampled in a second run", sampled.peak_bytes / gibibyte, 4);
}

void polling(const Workbench& bench) {
  const MpiRun run = MpiProgram(bench).run({bench.weir("run", {})}, {"poll", 8, 128}, 1);
  require(run.simulated_seconds >= 1, "the ranks waited for only {} s", run.simulated_seconds);
  fmt::print("127 ranks poll with MPI_Test for one that is a second late; the whole run\n");
  print_row("wall-clock seconds", run.wall_seconds, 2);
  print_row("CPU-seconds", run.cpu_seconds, 2);
}

void many_hosts(const Workbench& bench) {
  const TrafficRun run = run_traffic(bench, {"--pattern", "allreduce", "--size", "4KiB", "-n", "16384",
                                             "--set", "switch.ports=64", "--set", "topology.levels=3"});
  require(run.hosts == 16384 && run.delivered > 0, "{} hosts finished {} allreduces", run.hosts,
          run.delivered);
  fmt::print("A 4 KiB allreduce on 16,384 hosts and {} switches of 64 ports, in {:.2f} CPU-seconds\n",
             run.switches, run.cpu_seconds);
  print_row("GiB (peak resident set)", run.peak_bytes / gibibyte, 4);
}

void ten_times(const Workbench& bench) {
  const std::uint64_t cycles = bench.scaled(100'000);
  const TrafficRun once = run_traffic(bench, uniform_traffic(128, 1024, cycles));
  const TrafficRun tenfold = run_traffic(bench, uniform_traffic(128, 1024, 10 * cycles));
  fmt::print("Uniform traffic on 128 hosts, and ten times as much\n");
  for (const TrafficRun* run : {&once, &tenfold}) {
    check_accepted("Weir", run->accepted_load);
    fmt::print("  {} packets in {:.2f} CPU-seconds and {:.2f} MiB\n", run->data_packets, run->cpu_seconds,
               run->peak_bytes / mebibyte);
  }
  // The warm-up's packets leave the factor a little short of ten.
  const double factor = static_cast<double>(tenfold.data_packets) / once.data_packets;
  print_row("times the CPU time, for ten times the packets",
            tenfold.cpu_seconds / once.cpu_seconds * 10 / factor, 12);
  print_row("times the peak resident set", tenfold.peak_bytes / once.peak_bytes, 1);
}

struct Case {
  const char* name;
  void (*measure)(const Workbench&);
};

constexpr std::array<Case, 4> cases{
    {{"ranks", many_ranks}, {"polling", polling}, {"hosts", many_hosts}, {"packets", ten_times}}};

}  // namespace

Words scale_cases() { return names_of(cases); }

void measure_scale(const Workbench& bench) {
  fmt::print("# {:<52}{:>10}{:>8}\n", "case", "measured", "limit");
  for (const Case& each : cases) {
    if (bench.picks(each.name)) each.measure(bench);
  }
}

}  // namespace weir::speed
