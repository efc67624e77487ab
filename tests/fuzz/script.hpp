// Descriptors as text, so that seeds can be read, and outlive a change of layout.
//
//   machine RANKS_A_HOST SCHEME SHARP ERRORS   may be the first line; each is a number, 0 by default
//   RANK DELAY VERB NUMBER...                  a descriptor's fields in order, and its count of inline bytes
//   RANK DELAY join GROUP KEY MEMBER...
//   RANK DELAY poke OFFSET VALUE               overwrites 8 bytes of the rank's slot
//
// The rank may be `*`, for all. The delay is in nanoseconds. What is missing is 0, and any value is passed
// on.
#pragma once

#include <vector>

#include "driver/abi/notices.hpp"
#include "rtl-sim/platform/platform.hpp"

namespace weir::fuzz {

struct Script {
  static constexpr Rank ranks = 4;

  struct Poke {
    std::uint64_t offset, value;
  };

  struct Step {
    Rank rank;
    Picoseconds delay;
    std::variant<abi::Request, Poke> deed;
    std::vector<std::byte> bytes;
  };

  explicit Script(const std::string& text);

  Platform platform;
  Rank ranks_per_host = 1;
  std::vector<Step> steps;
};

}  // namespace weir::fuzz
