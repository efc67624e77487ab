// The one reader of the files that users write.
#pragma once

#include <string>
#include <string_view>

namespace weir::sim {

// Without a byte-order mark, with a line feed in every line's ending, and with plain spaces for no-break
// ones. `key` is the key or the option that named the file. Throws std::invalid_argument.
std::string read_text(const std::string& path, std::string_view key, std::size_t most_bytes);

}  // namespace weir::sim
