// A packet as the simulator holds it between devices.
#pragma once

#include <cstdint>
#include <variant>

#include "congestion/marks.hpp"
#include "driver/abi/units.hpp"
#include "hw/formats.hpp"
#include "rtl-sim/engines/payload.hpp"

namespace weir::sim {

using congestion::Cycle;
using congestion::never;

// Rounded up.
constexpr Cycle cycles_for(Picoseconds time, Picoseconds cycle) {
  return (time + cycle - Picoseconds(1)) / cycle;
}

// The payload is whole flits. The RTL cuts through, so it may still be filling the tail while the next switch
// reads the head.
struct Packet {
  hw::LinkHeader link;
  std::variant<hw::MessageHeader, hw::SegmentHeader, hw::RateHeader> header;  // as link.kind says
  Payload payload;                                                            // null without payload flits
  congestion::Marks marks{};
};

constexpr unsigned flit_bytes(const hw::Configuration& shape) { return shape.flit_bits / 8; }

constexpr std::uint16_t flits_for(const hw::Configuration& shape, std::uint64_t bytes) {
  return static_cast<std::uint16_t>((bytes + flit_bytes(shape) - 1) / flit_bytes(shape));
}

constexpr std::size_t padded_size(const hw::Configuration& shape, std::uint64_t bytes) {
  return std::size_t{flits_for(shape, bytes)} * flit_bytes(shape);
}

}  // namespace weir::sim
