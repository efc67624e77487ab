// What a run has needed of its switches, which is what a tailored one must have.
#pragma once

#include <algorithm>
#include <set>

#include "hw/formats.hpp"

namespace weir::sim {

struct SwitchUse {
  void note(const hw::SegmentHeader& header) {
    using enum hw::Collective;
    const hw::Signature& signature = header.signature;
    if (signature.collective == reduce || signature.collective == allreduce ||
        signature.collective == reduce_scatter)
      reductions.emplace(signature.op, signature.element_type);
    entries = std::max(entries, header.slot.entry + 1U);
  }

  std::set<std::pair<hw::Operator, hw::ElementType>> reductions;
  unsigned entries = 0;  // of the fullest group table
};

// Of this process's one fabric, if its links are monitored.
inline SwitchUse& switch_use() {
  static SwitchUse use;
  return use;
}

}  // namespace weir::sim
