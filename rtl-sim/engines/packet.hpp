// A packet as the simulator holds it between devices.
#pragma once

#include <boost/smart_ptr/local_shared_ptr.hpp>
#include <boost/smart_ptr/make_local_shared.hpp>
#include <cstdint>
#include <limits>
#include <variant>

#include "driver/abi/units.hpp"
#include "hw/formats.hpp"

namespace weir::sim {

using Cycle = std::int64_t;
inline constexpr Cycle never = std::numeric_limits<Cycle>::max();

// Rounded up.
constexpr Cycle cycles_for(Picoseconds time, Picoseconds cycle) {
  return (time + cycle - Picoseconds(1)) / cycle;
}

// Whole flits. A switch cuts through, so it may still be filling the tail while the next device reads the
// head.
using Payload = boost::local_shared_ptr<std::byte[]>;

inline Payload make_payload(std::size_t bytes) { return boost::make_local_shared_noinit<std::byte[]>(bytes); }

struct Packet {
  hw::LinkHeader link;
  std::variant<hw::MessageHeader, hw::SegmentHeader> header;  // as link.kind says
  Payload payload;                                            // null without payload flits
};

constexpr unsigned flit_bytes(const hw::Configuration& shape) { return shape.flit_bits / 8; }

constexpr std::uint16_t flits_for(const hw::Configuration& shape, std::uint64_t bytes) {
  return static_cast<std::uint16_t>((bytes + flit_bytes(shape) - 1) / flit_bytes(shape));
}

}  // namespace weir::sim
