// The limits of a SHArP-like baseline. The defaults are those of sharp/sharp3.toml, which has the sources.
#pragma once

#include <cstdint>

#include "driver/abi/units.hpp"
#include "hw/configuration.hpp"

namespace weir {

template <class... Enumeration>
constexpr unsigned mask_of(Enumeration... members) {
  return ((1U << static_cast<unsigned>(members)) | ...);
}

struct SharpKeys {
  using Kind = hw::Collective;

  // In `types`, after those of the switch.
  static constexpr unsigned complex = 1U << hw::element_type_names.size();

  unsigned collectives = mask_of(Kind::barrier, Kind::bcast, Kind::reduce, Kind::allreduce);
  unsigned streamed_collectives = mask_of(Kind::reduce_scatter, Kind::allgather);
  unsigned operators = ((1U << hw::operator_names.size()) - 1) & ~mask_of(hw::Operator::product);
  unsigned types = complex - 1;
  std::uint64_t payload = 1024;
  unsigned outstanding = 8;
  std::uint64_t streams_from = 16 << 10;  // 0 is never
  unsigned streams_a_switch = 0, streams_a_port = 1;
  unsigned trees = 511, streaming_trees = 511;
  std::uint64_t offloads_up_to = 0;
  Picoseconds latency{0}, gap{0};

  bool in_force = false;  // no key: the mode sets it

  [[nodiscard]] bool streams(std::uint64_t bytes) const { return streams_from != 0 && bytes >= streams_from; }
};

}  // namespace weir
