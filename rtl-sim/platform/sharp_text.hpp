// The limits of a SHArP-like mode as one line of text, for the ranks' environment.
#pragma once

#include <optional>
#include <sstream>
#include <string>

#include "rtl-sim/platform/sharp_keys.hpp"

namespace weir {

// Empty if they are not in force. The network's own limits are left out.
inline std::string encode(const SharpKeys& keys) {
  if (!keys.in_force) return "";
  std::ostringstream text;
  text << keys.collectives << ' ' << keys.streamed_collectives << ' ' << keys.operators << ' ' << keys.types
       << ' ' << keys.payload << ' ' << keys.outstanding << ' ' << keys.streams_from << ' '
       << keys.offloads_up_to << ' ' << keys.latency.count() << ' ' << keys.gap.count();
  return text.str();
}

inline std::optional<SharpKeys> decode_sharp(const std::string& line) {
  SharpKeys keys{.in_force = true};
  std::int64_t latency = 0, gap = 0;
  std::istringstream text(line);
  text >> keys.collectives >> keys.streamed_collectives >> keys.operators >> keys.types >> keys.payload >>
      keys.outstanding >> keys.streams_from >> keys.offloads_up_to >> latency >> gap;
  keys.latency = Picoseconds(latency);
  keys.gap = Picoseconds(gap);
  return text ? std::optional(keys) : std::nullopt;
}

}  // namespace weir
