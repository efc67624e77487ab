// Simulated cycles for one CPU-second under uniform traffic, beside BookSim2.
#include <array>

#include "bench/peers/comparisons.hpp"
#include "bench/peers/figures.hpp"
#include "bench/peers/traffic.hpp"

namespace weir::speed {
namespace {

constexpr unsigned arity = 8, flit_bytes = 64;

struct Case {
  const char* name;  // hosts x flits a packet
  unsigned levels, hosts, flits;
  unsigned peer_cycles, fast_cycles, rtl_cycles;  // a first guess at enough

  [[nodiscard]] unsigned level_switches() const { return hosts / arity; }
};

constexpr std::array<Case, 4> cases{{{"64x17", 2, 64, 17, 20'000, 400'000, 20'000},
                                     {"64x1", 2, 64, 1, 10'000, 40'000, 10'000},
                                     {"512x17", 3, 512, 17, 2'000, 40'000, 3'000},
                                     {"512x1", 3, 512, 1, 1'200, 4'000, 2'500}}};

struct Speed {
  double cycles_a_second, accepted_load;
};

// BookSim's k-ary n-tree. Weir's own fat tree would merge the half-used top switches in pairs.
std::string tree_graph(const Case& each) {
  std::string text = "weir-graph 1\n";
  for (unsigned level = 0; level < each.levels; ++level) {
    for (unsigned place = 0; place < each.level_switches(); ++place) {
      text += fmt::format("switch s{}.{} {}\n", level, place, level == 0 ? arity : 0);
    }
  }
  // The parents of a switch differ from it in one digit of their place.
  for (unsigned level = 0, weight = 1; level + 1 < each.levels; ++level, weight *= arity) {
    for (unsigned place = 0; place < each.level_switches(); ++place) {
      const unsigned first_parent = place - place / weight % arity * weight;
      for (unsigned digit = 0; digit < arity; ++digit) {
        text += fmt::format("link s{}.{} s{}.{}\n", level, place, level + 1, first_parent + digit * weight);
      }
    }
  }
  return text;
}

// A warm-up and a sample of half the cycles each. As in Weir's switch, a packet keeps its way through the
// crossbar; that, and a route that takes no cycle, also make BookSim faster than its defaults do.
std::string booksim_settings(const Case& each, std::uint64_t cycles) {
  return fmt::format(
      "topology = fattree; k = {}; n = {}; routing_function = nca;\n"
      "num_vcs = 2; vc_buf_size = 64; routing_delay = 0; hold_switch_for_packet = {:d};\n"
      "traffic = uniform; injection_rate = {}; injection_rate_uses_flits = 1; packet_size = {};\n"
      "sim_type = throughput; warmup_periods = 1; max_samples = 2; sample_period = {};\n",
      arity, each.levels, each.flits > 1, uniform_load, each.flits, cycles / 2);
}

Speed measure_booksim(const Workbench& bench, const std::string& booksim, const Case& each) {
  double accepted = 0;
  const Trial trial = [&](std::uint64_t cycles) {
    // BookSim's status is -1 when all went well.
    const Usage usage =
        bench.run({{booksim, bench.write("booksim.cfg", booksim_settings(each, cycles))}, 255});
    require(usage.last_number_after("# of switches =") == each.levels * each.level_switches() &&
                usage.last_number_after("Accepted packet size average =") > 0.9 * each.flits,
            "BookSim ran another network or packet length than {}", each.name);
    accepted = usage.last_number_after("Accepted flit rate average =");
    return Work{usage.cpu_seconds, usage.last_number_after("Time taken is")};
  };
  const double seconds = seconds_a_unit(trial, 400, bench.scaled(each.peer_cycles));
  check_accepted("BookSim", accepted);
  return {1 / seconds, accepted};
}

Speed measure_weir(const Workbench& bench, const std::string& engine, const Case& each,
                   unsigned extra_cycles) {
  // With its gap a NIC could barely offer this load in 1-flit packets, and BookSim's sources have none.
  const Words machine{"--engine", engine,
                      "--set",    "topology.kind=graph",
                      "--set",    "topology.file=" + bench.write("tree.graph", tree_graph(each)),
                      "--set",    "nic.gap=0ns"};
  double accepted = 0;
  const Trial trial = [&](std::uint64_t cycles) {
    const TrafficRun run =
        run_traffic(bench, machine + uniform_traffic(each.hosts, (each.flits - 1) * flit_bytes, cycles));
    const double packet_flits = run.accepted_load * cycles * each.hosts / run.delivered;
    require(run.switches == each.levels * each.level_switches() && std::abs(packet_flits - each.flits) < 0.01,
            "Weir ran another network or packet length than {}", each.name);
    accepted = run.accepted_load;
    return Work{run.cpu_seconds, static_cast<double>(run.cycles)};
  };
  const double seconds = seconds_a_unit(trial, 100, bench.scaled(extra_cycles));
  check_accepted("Weir's " + engine, accepted);
  return {1 / seconds, accepted};
}

}  // namespace

Words booksim_cases() { return names_of(cases); }

void compare_with_booksim(const Workbench& bench, const std::string& booksim) {
  fmt::print(
      "# The same 8-ary tree, uniform traffic at {} flits a cycle a host, without start-up.\n"
      "# BookSim: 2 VCs of 64 flits, links of 1 cycle, a random way up for each packet.\n"
      "# Weir: its standard switch, link.latency and NICs, and one way up for each destination.\n"
      "# {:<14}{:^30}{:^16}{:^27}\n# {:<14}{:>10}{:>10}{:>10}{:>8}{:>8}{:>9}{:>9}{:>9}\n",
      uniform_load, "", "cycles a CPU-second", "ratio", "accepted load", "hosts x flits", "BookSim", "fast",
      "rtl", "fast", "rtl", "BookSim", "fast", "rtl");

  std::vector<double> long_packet_ratios, rtl_ratios;
  for (const Case& each : cases) {
    if (!bench.picks(each.name)) continue;
    const Speed peer = measure_booksim(bench, booksim, each);
    const Speed fast = measure_weir(bench, "fast", each, each.fast_cycles);
    const Speed rtl = measure_weir(bench, "rtl", each, each.rtl_cycles);
    const double fast_ratio = fast.cycles_a_second / peer.cycles_a_second;
    if (each.flits > 1) long_packet_ratios.push_back(fast_ratio);
    rtl_ratios.push_back(rtl.cycles_a_second / peer.cycles_a_second);
    fmt::print("{:<16}{:>10.0f}{:>10.0f}{:>10.0f}{:>8.2f}{:>8.2f}{:>9.3f}{:>9.3f}{:>9.3f}\n", each.name,
               peer.cycles_a_second, fast.cycles_a_second, rtl.cycles_a_second, fast_ratio, rtl_ratios.back(),
               peer.accepted_load, fast.accepted_load, rtl.accepted_load);
  }
  print_mean("fast, 17-flit packets, geometric mean", long_packet_ratios, 2, 30);
  print_mean("rtl, geometric mean", rtl_ratios, cases.size(), 2);
}

}  // namespace weir::speed
