// The units and names that every layer shares.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>

namespace weir {

// Simulated time, as a span or counted from the start of the run.
using Picoseconds = std::chrono::duration<std::int64_t, std::pico>;

// A process of the job. It is also the address of that process on the fabric.
using Rank = std::uint32_t;

using Bytes = std::span<const std::byte>;

inline constexpr Rank max_ranks = 4096;
inline constexpr Rank max_ranks_per_host = 256;

}  // namespace weir
