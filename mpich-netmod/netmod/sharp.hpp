// What a SHArP-like mode leaves to the hosts. All that counts here is the same at every member.
#pragma once

#include "host-lib/planner.hpp"
#include "mpich-netmod/netmod/arithmetic.hpp"
#include "rtl-sim/platform/sharp_keys.hpp"

namespace weir::netmod {

// The limit that excludes a call which Weir's switches could run.
std::optional<host::Limit> sharp_limit(const SharpKeys& keys, const host::Problem& problem,
                                       const Arithmetic& arithmetic);

// Whether the model expects the hosts to be faster. It stands for the size threshold that a site would tune.
bool hosts_beat_sharp(const SharpKeys& keys, const host::Costs& costs, host::Planner& planner,
                      const host::Facts& facts, const host::Problem& problem);

}  // namespace weir::netmod
