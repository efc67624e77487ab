// One run of `weir traffic`, which has one workload.
#pragma once

#include "bench/peers/workbench.hpp"

namespace weir::speed {

struct TrafficRun : Usage {
  unsigned hosts = 0, switches = 0;
  std::uint64_t cycles = 0, data_packets = 0;
  std::uint64_t delivered = 0, delivered_bytes = 0;  // messages or calls, in the measured time
  double accepted_load = 0;                          // flits a cycle a host
  double simulated_seconds = 0;
};

TrafficRun run_traffic(const Workbench& bench, const Words& arguments);

// The arguments for uniform traffic that is measured for so many cycles, after a warm-up.
Words uniform_traffic(unsigned hosts, unsigned bytes, std::uint64_t cycles);

inline constexpr double uniform_load = 0.5;

// Throws unless the network carried uniform_load, within 5%.
void check_accepted(const std::string& simulator, double accepted_load);

}  // namespace weir::speed
