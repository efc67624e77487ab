// What a SHArP-like baseline asks of a NIC, in place of Weir's own rules for windows.
#pragma once

#include <cstdint>

#include "hw/configuration.hpp"

namespace weir::manager {

// How much a collective cares for a window.
enum class Appetite : std::uint8_t { none, wants, needs };

struct Terms {
  std::uint64_t streams_from;  // 0 is never
  unsigned only_streamed;      // a mask of hw::Collective
  bool pipelines;              // the others go through the group's own slots while no window is free
  std::int64_t latency, gap;   // in cycles: before a collective, and between segments in the own slots

  [[nodiscard]] Appetite appetite(const hw::Signature& signature) const {
    if ((only_streamed >> static_cast<unsigned>(signature.collective) & 1) != 0) return Appetite::needs;
    if (streams_from == 0 || signature.length < streams_from) return Appetite::none;
    return pipelines ? Appetite::wants : Appetite::needs;
  }
};

}  // namespace weir::manager
