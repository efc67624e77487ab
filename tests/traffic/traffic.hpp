// Runs `weir traffic`, and the times that its figures are checked against.
#pragma once

#include <cmath>

#include "rtl-sim/platform/platform.hpp"
#include "tests/cli/weir.hpp"

namespace weir::test {

using Json = nlohmann::json;
using Ps = std::int64_t;

// Of the default platform.
inline constexpr Ps ns = 1000, cycle = 5120, nic_latency = NicKeys{}.latency.count(),
                    overhead = HostKeys{}.overhead.count();
inline constexpr auto copy_a_byte = static_cast<Ps>(1e12 / HostKeys{}.copy_bandwidth);

// From a packet's first flit leaving a NIC to its last being in the other.
constexpr Ps crossing(int routers, int flits) { return (20 * (routers + 1) + 6 * routers + flits) * cycle; }

// When a command that is posted at `time` is taken by the NIC.
constexpr Ps in_nic(Ps time) { return (time + nic_latency + cycle - 1) / cycle * cycle; }

// When a host sees a packet whose command was posted at `time`, on an idle fabric.
constexpr Ps seen(Ps time, int routers, int flits) {
  return in_nic(time) + crossing(routers, flits) + nic_latency;
}

inline Ps picoseconds(const Json& seconds) { return std::llround(seconds.get<double>() * 1e12); }

// With no pace and no rate packets, a time follows from the links and the routers alone.
inline const std::string unpaced = " --set congestion.scheme=none";

// `file` is what /dev/stdin holds.
inline Json report(const std::string& options, const std::string& file = "") {
  return json_of("weir traffic --json " + options, {file});
}

inline Json workload(const std::string& options, const std::string& file = "") {
  return report(options, file).at("traffic").at("workloads").at(0);
}

}  // namespace weir::test
