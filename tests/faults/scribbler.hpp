// A wild pointer, aimed at the memory that a rank shares with the simulator.
#pragma once

#include <cstdint>

namespace weir::test {

// Successive seeds take the targets in turn, and choose the bytes at random. It prints what it hit.
void scribble(int rank, std::uint32_t seed);

}  // namespace weir::test
