#include "mpich-netmod/netmod/sharp.hpp"

#include <algorithm>

namespace weir::netmod {
namespace {

using host::Size;

// As for `auto`: the hosts' time is the least of many predictions, and so tends to be too low.
constexpr double margin = 0.03;

bool lists(unsigned collectives, host::Collective collective) {
  const auto* const found =
      std::ranges::find(hw::collective_names, std::string_view(host::name_of(host::family_of(collective))));
  return (collectives >> (found - hw::collective_names.begin()) & 1) != 0;
}

bool computes(const SharpKeys& keys, const Arithmetic& arithmetic) {
  if (!arithmetic.kernel) return false;
  const auto [op, lane] = *arithmetic.kernel;
  const bool is_complex = arithmetic.datatype == FI_FLOAT_COMPLEX || arithmetic.datatype == FI_DOUBLE_COMPLEX;
  return (keys.operators & mask_of(op)) != 0 &&
         (keys.types & (is_complex ? SharpKeys::complex : mask_of(lane))) != 0;
}

double nanoseconds(Picoseconds time) { return std::chrono::duration<double, std::nano>(time).count(); }

// From the start of the first low-latency operation to that of the last. `trip` is a bare one's.
double pipelining_time(const SharpKeys& keys, const host::Costs& costs, Size bytes, double trip) {
  const auto payload = static_cast<Size>(keys.payload);
  const Size later = std::max<Size>(0, host::divide_up(bytes, payload) - 1);
  const Size rounds = later / keys.outstanding, rest = later % keys.outstanding;
  const double wire = costs.wire_time(payload), step = std::max(wire, nanoseconds(keys.gap));
  return static_cast<double>(rounds) * std::max(trip + wire, keys.outstanding * step) +
         static_cast<double>(rest) * step;
}

}  // namespace

std::optional<host::Limit> sharp_limit(const SharpKeys& keys, const host::Problem& problem,
                                       const Arithmetic& arithmetic) {
  if (!lists(keys.collectives | keys.streamed_collectives, problem.collective))
    return host::Limit::collective;
  if (host::reduces(problem.collective) && !computes(keys, arithmetic)) return host::Limit::arithmetic;
  if (!lists(keys.collectives, problem.collective) && !keys.streams(problem.bytes))
    return host::Limit::too_short;
  return std::nullopt;
}

bool hosts_beat_sharp(const SharpKeys& keys, const host::Costs& costs, host::Planner& planner,
                      const host::Facts& facts, const host::Problem& problem) {
  if (keys.offloads_up_to != 0 && problem.bytes <= static_cast<Size>(keys.offloads_up_to)) return false;
  const auto unlimited = [&](const host::Problem& call) {
    return planner.decide(host::Mode::offload, {call.collective, facts.members}, call, {}).chosen.nanoseconds;
  };
  double offloaded = unlimited(problem);
  if (!keys.streams(problem.bytes)) {
    const double barrier = unlimited({host::Collective::barrier});
    const double trip = barrier - 2 * (costs.overhead + costs.nic_latency);
    offloaded = std::max(offloaded, barrier + 2 * costs.copy_time(problem.bytes) +
                                        pipelining_time(keys, costs, problem.bytes, trip));
  }
  const std::optional<host::Prediction> on_hosts = planner.best_on_hosts(problem, {});
  return on_hosts && on_hosts->nanoseconds < (1 - margin) * (offloaded + nanoseconds(keys.latency));
}

}  // namespace weir::netmod
