// Refuses a run that this machine cannot hold, before any of it starts.
#pragma once

#include <string>

#include "driver/abi/units.hpp"

namespace weir::launch {

// The least that a rank's process takes of its own.
inline constexpr double rank_bytes = 1.5 * (1 << 20);

// And a port of an idle switch that runs as RTL.
inline constexpr double rtl_port_bytes = 40 << 10;

// The machine's memory, or less if a control group of this process says so.
double memory_limit();

// Throws std::invalid_argument: "WHAT needs about N of memory, and this machine has M; REMEDY".
void require_memory(double bytes, const std::string& what, const std::string& remedy);

// Memory, processes, open files, and the limits on a file's size and on address space, which both apply to
// the `shared_bytes` that the ranks share with the simulator. `rtl_ports` are those of all switches that run
// as RTL.
void require_room(Rank ranks, std::size_t shared_bytes, std::size_t rtl_ports);

}  // namespace weir::launch
