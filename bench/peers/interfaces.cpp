// The cost of each interface at a usual size and at ten times that, to show whatever grows faster than its
// job.
#include <fmt/format.h>

#include "bench/peers/comparisons.hpp"
#include "bench/peers/figures.hpp"

namespace weir::speed {
namespace {

// For ten times the job. Caches, logarithms and noise take the rest.
constexpr double most_growth = 15;

struct Case {
  std::string name;
  const char* unit;  // of the size
  unsigned size;
  std::function<Words(const Workbench&, unsigned size)> prepare;
};

std::string beside_weir(const Workbench& bench, const char* program) {
  return std::filesystem::canonical(bench.options().weir).replace_filename(program);
}

Words habit_line(const Workbench& bench, const std::string& name, unsigned ranks, unsigned amount) {
  const std::string program = bench.path("habits");
  if (!std::filesystem::exists(program))
    bench.run({{beside_weir(bench, "mpicc"), "-O2", WEIR_HABITS_SOURCE, "-o", program}});
  return {"-n", std::to_string(ranks), program, name, std::to_string(amount)};
}

Case habit(const std::string& name, const char* unit, unsigned amount) {
  return {name, unit, amount, [name](const Workbench& bench, unsigned size) {
            return bench.weir("run", habit_line(bench, name, 6, size));
          }};
}

Words bench_line(const Workbench& bench, const std::string& collective, unsigned ranks, unsigned bytes) {
  return bench.weir("bench", {collective, "-n", std::to_string(ranks), "-m", fmt::format("{0}:{0}", bytes)});
}

void add_collective(std::vector<Case>& cases, const std::string& name) {
  cases.push_back({name + "-ranks", "ranks", 22, [name](const Workbench& bench, unsigned size) {
                     return bench_line(bench, name, size, 24000);
                   }});
  if (name == "barrier") return;
  cases.push_back({name + "-bytes", "bytes", 720'000, [name](const Workbench& bench, unsigned size) {
                     return bench_line(bench, name, 12, size);
                   }});
}

Words flow_file(const Workbench& bench, unsigned flows) {
  std::string text = "weir-flows 1\n";
  for (unsigned flow = 0; flow < flows; ++flow)
    text += fmt::format("{} {} {} {}ns\n", flow % 90, (flow * 37 + 11) % 89, 100 + flow * 977 % 40000,
                        flow * 60ULL);
  return bench.weir("traffic", {bench.write("flows.txt", text)});
}

// A ring in which each rank passes on what it has just got.
Words goal_file(const Workbench& bench, unsigned rounds) {
  constexpr unsigned ranks = 30;
  std::string text = fmt::format("num_ranks {}\n", ranks);
  for (unsigned rank = 0; rank < ranks; ++rank) {
    text += fmt::format("rank {} {{\n", rank);
    for (unsigned round = 0; round < rounds; ++round) {
      text += fmt::format("s{0}: send 3000b to {1}\nr{0}: recv 3000b from {2}\n", round, (rank + 1) % ranks,
                          (rank + ranks - 1) % ranks);
      if (round > 0) text += fmt::format("s{} requires r{}\n", round, round - 1);
    }
    text += "}\n";
  }
  return bench.weir("traffic", {bench.write("ring.goal", text)});
}

Words compare_line(const Workbench& bench, unsigned ranks, unsigned splits) {
  return bench.weir("compare", Words{"--out", bench.path("compared"), "--overwrite"} +
                                   habit_line(bench, "split-and-free", ranks, splits));
}

Words report_line(const Workbench& bench, unsigned ranks, unsigned splits) {
  bench.run({compare_line(bench, ranks, splits)});
  return {bench.options().weir, "report", bench.path("compared")};
}

Words sweep_line(const Workbench& bench, unsigned points) {
  std::vector<unsigned> seeds(points);
  for (unsigned point = 0; point < points; ++point) seeds[point] = point + 1;
  return Words{bench.options().weir,
               "sweep",
               "--out",
               bench.path(fmt::format("sweep-{}", points)),
               "--vary",
               fmt::format("seed={}", fmt::join(seeds, ",")),
               "--",
               "traffic",
               "-n",
               "12",
               "--pattern",
               "permutation"};
}

std::vector<Case> all_cases() {
  std::vector<Case> cases{
      {"start", "ranks", 16,
       [](const Workbench& bench, unsigned size) {
         return bench.weir("run", habit_line(bench, "nothing", size, 0));
       }},
      habit("exchange", "messages", 2000),
      habit("unexpected", "messages", 2000),
      habit("unexpected-long", "messages", 300),
      habit("posted", "messages", 2000),
      habit("posted-long", "messages", 300),
      habit("put-and-get", "puts", 2000),
      habit("shared-counter", "updates", 1000),
      habit("strided", "blocks", 300'000),
      habit("split-and-free", "splits", 200),
      habit("duplicates", "communicators", 150),
      habit("iallreduces", "requests", 1000),
      habit("iscans", "requests", 1000),
      {"provider", "ranks", 22,
       [](const Workbench& bench, unsigned size) {
         return bench.weir("run", {"-n", std::to_string(size), beside_weir(bench, "fi_collective")});
       }},
      {"compare-ranks", "ranks", 12,
       [](const Workbench& bench, unsigned size) { return compare_line(bench, size, 6); }},
      {"compare-calls", "splits", 100,
       [](const Workbench& bench, unsigned size) { return compare_line(bench, 6, size); }},
      {"report-ranks", "ranks", 12,
       [](const Workbench& bench, unsigned size) { return report_line(bench, size, 6); }},
      {"report-calls", "splits", 100,
       [](const Workbench& bench, unsigned size) { return report_line(bench, 6, size); }},
      {"sweep", "points", 12, sweep_line}};
  for (const char* name : {"barrier", "bcast", "reduce", "allreduce", "gather", "scatter", "allgather",
                           "reduce_scatter", "scan", "alltoall"})
    add_collective(cases, name);
  // Last, since a child's peak memory starts from ours, which writing these files raises.
  cases.push_back({"flows", "flows", 5000, flow_file});
  cases.push_back({"goal", "rounds", 500, goal_file});
  return cases;
}

}  // namespace

Words interface_cases() { return names_of(all_cases()); }

void measure_interfaces(const Workbench& bench) {
  fmt::print(
      "# Whole commands, at a size and at ten times that. Memory is that of the largest process.\n"
      "# {:<20}{:>24}{:>20}{:>8}{:>18}{:>8}{:>14}\n",
      "case", "size", "CPU-seconds", "growth", "MiB", "growth", "wall-clock s");
  for (const Case& each : all_cases()) {
    if (!bench.picks(each.name)) continue;
    const Usage usual = bench.run({each.prepare(bench, each.size)});
    const Usage large = bench.run({each.prepare(bench, 10 * each.size)});
    const double time = large.cpu_seconds / usual.cpu_seconds, memory = large.peak_bytes / usual.peak_bytes;
    fmt::print("{:<22}{:>10} {:<13}{:>10.3f}{:>10.3f}{:>8.1f}{:>9.0f}{:>9.0f}{:>8.1f}{:>14.3f}{}\n",
               each.name, each.size, each.unit, usual.cpu_seconds, large.cpu_seconds, time,
               usual.peak_bytes / (1 << 20), large.peak_bytes / (1 << 20), memory, usual.wall_seconds,
               std::max(time, memory) > most_growth ? "  grows fast" : "");
  }
}

}  // namespace weir::speed
