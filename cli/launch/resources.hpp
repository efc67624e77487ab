// Refuses a run that this machine cannot hold, before any of it starts.
#pragma once

#include <string>

#include "driver/manager/network.hpp"

namespace weir::launch {

// The least that a rank's process takes of its own.
inline constexpr double rank_bytes = 1.5 * (1 << 20);

// The machine's memory, or less if a control group of this process says so.
double memory_limit();

// Throws std::invalid_argument: "WHAT needs about N of memory, and this machine has M; REMEDY".
void require_memory(double bytes, const std::string& what, const std::string& remedy);

// For a run that is all in this process.
void require_room_for_network(const manager::Network& network, bool is_rtl);

// Memory, processes, open files, and the limits on a file's size and on address space, which both apply to
// the `shared_bytes` that the ranks share with the simulator. `rtl_ports` are those of all switches that run
// as RTL.
void require_room(Rank ranks, std::size_t shared_bytes, std::size_t rtl_ports);

}  // namespace weir::launch
