// The schemes that max-min is compared with. They control messages only: trees stream as fast as they can.
#pragma once

#include "congestion/scheme.hpp"

namespace weir::congestion {

// Of a packet of `flits`, which it carries in place of an offer.
inline Signal acknowledgement(unsigned flits, float congestion) {
  return {{.offer = {.rate = static_cast<std::uint16_t>(flits)}, .is_answer = true}, congestion};
}

// A baseline's part at one switch output.
class Marker {
 public:
  virtual ~Marker() = default;

  // For every packet that leaves, with the flits that still wait behind it.
  virtual void mark(Cycle now, unsigned flits, std::uint64_t waiting, Marks& marks) = 0;
};

// Nothing, if the scheme has none.
std::unique_ptr<Marker> make_marker(const Setting& setting);

std::unique_ptr<Scheme> make_dcqcn(const Setting& setting);
std::unique_ptr<Marker> make_dcqcn_marker(const Setting& setting);

std::unique_ptr<Scheme> make_hpcc(const Setting& setting);
std::unique_ptr<Marker> make_hpcc_marker(const Setting& setting);

}  // namespace weir::congestion
