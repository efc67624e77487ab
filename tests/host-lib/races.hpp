// What one member's schedule must satisfy by itself.
#pragma once

#include <array>
#include <stdexcept>

#include "host-lib/schedule/schedule.hpp"

namespace weir::test {

inline void require(bool holds, const char* fault) {
  if (!holds) throw std::runtime_error(fault);
}

// Steps stay within whole cells of the three spaces, whose bytes are given, and never write the input. Each
// waits for the last writer of its cells and, if it writes them, for their readers since. Throws otherwise.
void check_for_races(const host::Schedule& schedule, const std::array<host::Size, 3>& sizes,
                     bool may_write_output);

}  // namespace weir::test
