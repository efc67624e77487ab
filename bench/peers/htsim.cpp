// Delivered data packets for one CPU-second in a permutation of long flows, beside htsim's RoCE with PFC.
#include <numeric>
#include <random>

#include "bench/peers/comparisons.hpp"
#include "bench/peers/figures.hpp"
#include "bench/peers/traffic.hpp"

namespace weir::speed {
namespace {

constexpr unsigned hosts = 128, ports = 8, switches = 80, packet_bytes = 4096;

struct Delivery {
  std::uint64_t packets;
  double cpu_seconds, simulated_seconds;

  [[nodiscard]] double rate() const { return packets / cpu_seconds; }
};

// Sattolo's shuffle, in which no host sends to itself.
std::vector<unsigned> permutation() {
  std::vector<unsigned> destinations(hosts);
  std::iota(destinations.begin(), destinations.end(), 0);
  std::mt19937 random(1);
  for (unsigned host = hosts - 1; host > 0; --host)
    std::swap(destinations[host], destinations[random() % host]);
  return destinations;
}

Delivery run_htsim(const Workbench& bench, const std::string& htsim_roce, std::uint64_t bytes) {
  std::string flows = fmt::format("Nodes {0}\nConnections {0}\n", hosts);
  for (unsigned source = 0; const unsigned destination : permutation()) {
    flows += fmt::format("{}->{} id {} start 0 size {}\n", source, destination, source + 1, bytes);
    ++source;
  }
  // Each flow keeps to one path, and the queues are long enough for PFC alone to hold the senders back.
  const Usage usage =
      bench.run({Words{htsim_roce, "-tm", bench.write("flows.cm", flows)} +
                 Words{"-nodes", std::to_string(hosts), "-mtu", std::to_string(packet_bytes)} +
                 Words{"-tiers", "3", "-linkspeed", "100000", "-hop_latency", "0.1"} +
                 Words{"-queue_type", "lossless_input", "-q", "1000", "-strat", "ecmp_host"} +
                 Words{"-paths", "1", "-end", "10000000"}});
  const std::vector<double> acknowledged = usage.numbers_after("total bytes");
  require(usage.last_number_after("\nK ") == ports, "htsim's switches do not have {} ports", ports);
  require(acknowledged.size() == hosts, "htsim finished {} of {} flows", acknowledged.size(), hosts);
  require(usage.last_number_after("Rtx:") == 0 && usage.output.find("LOSSLESS not") == std::string::npos,
          "htsim's network was not lossless");
  return {static_cast<std::uint64_t>(std::reduce(acknowledged.begin(), acknowledged.end())) / packet_bytes,
          usage.cpu_seconds, 1e-6 * usage.last_number_after("finished at")};
}

Delivery run_weir(const Workbench& bench, std::uint64_t bytes) {
  std::string flows = "weir-flows 1\n";
  for (unsigned source = 0; const unsigned destination : permutation()) {
    flows += fmt::format("{} {} {} 0\n", source++, destination, bytes);
  }
  const TrafficRun run =
      run_traffic(bench, {bench.write("flows.txt", flows), "-n", std::to_string(hosts), "--engine", "fast",
                          "--set", fmt::format("switch.ports={}", ports)});
  require(run.switches == switches, "Weir's network has {} switches, not {}", run.switches, switches);
  require(run.delivered_bytes == hosts * bytes, "Weir delivered {} of {} bytes", run.delivered_bytes,
          hosts * bytes);
  return {run.data_packets, run.cpu_seconds, run.simulated_seconds};
}

void print_row(const char* name, const Delivery& delivery) {
  fmt::print("{:<12}{:>14}{:>14.3f}{:>24.0f}{:>15.3f}\n", name, delivery.packets, delivery.cpu_seconds,
             delivery.rate(), 1e3 * delivery.simulated_seconds);
}

}  // namespace

void compare_with_htsim(const Workbench& bench, const std::string& htsim_roce) {
  const std::uint64_t bytes = bench.scaled(20e6);
  fmt::print(
      "# {} hosts in three tiers of {}-port switches, 100 Gb/s links of 100 ns, 4 KiB packets.\n"
      "# The same permutation of flows of {} bytes. Whole runs, with start-up.\n"
      "# htsim hashes each flow to a path and acknowledges each packet; Weir routes by destination, with "
      "credits.\n"
      "# {:<10}{:>14}{:>14}{:>24}{:>15}\n",
      hosts, ports, bytes, "simulator", "data packets", "CPU-seconds", "packets a CPU-second",
      "simulated ms");
  const Delivery peer = run_htsim(bench, htsim_roce, bytes), fast = run_weir(bench, bytes);
  require(peer.packets == fast.packets, "htsim delivered {} data packets, and Weir {}", peer.packets,
          fast.packets);
  print_row("htsim", peer);
  print_row("Weir fast", fast);
  print_mean("fast", {fast.rate() / peer.rate()}, 1, 3);
}

}  // namespace weir::speed
