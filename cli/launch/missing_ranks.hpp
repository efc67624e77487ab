// Which members have not come to the collectives that others wait in.
//
// After the line that says what it waits for, a rank's answer may have lines of two kinds:
//   begun CONTEXT COUNT                     it has entered so many collectives on that communicator
//   in CONTEXT NUMBER EARLY MEMBERS LABEL   it is in that one; NUMBER is 0 for a persistent request
// EARLY is 1 if a member can finish while another has yet to come. MEMBERS are ranks of the world: 0-3,8-8.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/abi/units.hpp"

namespace weir::launch {

// "rank 3", or "ranks 0-2, 7". They are sorted.
std::string name_ranks(const std::vector<Rank>& ranks);

// `answers` is indexed by rank. Each line of the result starts with a newline.
std::string list_missing(const std::vector<std::optional<std::string>>& answers);

}  // namespace weir::launch
