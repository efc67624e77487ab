#include "rtl-sim/traffic/costs.hpp"

#include "rtl-sim/engines/packet.hpp"
#include "rtl-sim/platform/quantities.hpp"

namespace weir::traffic {

void Volume::add(const hw::Configuration& shape, std::uint64_t bytes_each, std::uint64_t count) {
  const std::uint64_t full = bytes_each / shape.packet_bytes, rest = bytes_each % shape.packet_bytes;
  const std::uint64_t headers = full + (rest != 0 || full == 0 ? 1 : 0);
  messages += count;
  bytes += count * bytes_each;
  packets += count * headers;
  flits += count * (headers + full * shape.packet_flits + sim::flits_for(shape, rest));
}

Throughput Volume::over(Picoseconds span, Picoseconds cycle, std::size_t senders) const {
  if (span <= Picoseconds{} || senders == 0) return {messages, bytes};
  const double link_cycles = seconds(span) / seconds(cycle) * static_cast<double>(senders);
  return {messages, bytes, static_cast<double>(bytes) / seconds(span),
          static_cast<double>(flits) / link_cycles};
}

}  // namespace weir::traffic
