// The rounds of each algorithm in algorithms/flat.cpp, added up.
#pragma once

#include "host-lib/method.hpp"
#include "host-lib/model/rounds.hpp"

namespace weir::host {

// What the model knows of a call.
struct Load {
  Collective collective;  // of a family
  Size bytes = 0;
  Size largest = 0;  // of uneven blocks; otherwise 0

  // Of the heaviest range of so many members' blocks.
  [[nodiscard]] Size of(int count, int members) const;
};

Estimate flat_time(const Terrain& terrain, const Load& load, Algorithm algorithm, int radix);

// The parts of a tree: messages of a whole vector, or of the blocks below a child.
enum class Way : std::uint8_t { down, up, reducing };
Estimate tree_time(const Terrain& terrain, const std::vector<int>& spans, Way way, const Load& load,
                   bool in_blocks);

// Within a group of algorithms/lanes.hpp, before and after its lanes run.
Estimate lanes_time(const Terrain& terrain, const Load& load, int size, int lanes, bool in_a_ring);

// In an alltoall with two phases the radix is the members of a group.
Estimate alltoall_time(const Terrain& terrain, Size block, Algorithm algorithm, int radix);

}  // namespace weir::host
