// Texts that come from the program, which may hold any bytes.
#pragma once

#include <string>

namespace weir::profile {

// With U+FFFD in place of what is not UTF-8.
std::string as_utf8(std::string_view bytes);

// The same in quotes, for JSON.
std::string json_string(std::string_view bytes);

}  // namespace weir::profile
