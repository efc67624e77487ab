// Texts that come from the program, which may hold any bytes.
#pragma once

#include <span>
#include <string>

#include "driver/abi/units.hpp"

namespace weir::profile {

// With U+FFFD in place of what is not UTF-8.
std::string as_utf8(std::string_view bytes);

// The same in quotes, for JSON.
std::string json_string(std::string_view bytes);

// "0-3,8,10", in the order given.
std::string as_ranges(std::span<const Rank> ranks);

}  // namespace weir::profile
