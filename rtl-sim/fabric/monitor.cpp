#include "rtl-sim/fabric/monitor.hpp"

#include <algorithm>

#include "rtl-sim/fabric/switch_use.hpp"

namespace weir::sim {

Monitor::Monitor(const Surroundings& surroundings, PacketLog* log, std::size_t first_link, std::size_t ports,
                 std::span<const manager::Port> routes)
    : surroundings_(surroundings), log_(log), first_link_(first_link), routes_(routes), outputs_(ports) {
  if (routes.empty()) return;
  for (Output& output : outputs_) output.marker = congestion::make_marker(surroundings.control_of(0));
}

// Arrivals are announced a link's latency ahead, and so not quite in order.
void Monitor::arrive(Cycle cycle, const Packet& packet) {
  if (packet.link.kind == hw::PacketKind::segment) return;
  std::vector<Arrival>& arrivals = outputs_[routes_[packet.link.destination]].arrivals;
  const Arrival arrival{cycle + router_latency, packet.link.flits + 1U};
  arrivals.insert(std::ranges::upper_bound(arrivals, arrival.due, {}, &Arrival::due), arrival);
}

void Monitor::leave(unsigned port, Cycle cycle, Packet& packet) {
  Output& output = outputs_[port];
  Observer* observer = surroundings_.observer;
  const unsigned flits = packet.link.flits + 1;
  auto arrival = output.arrivals.begin();
  for (; arrival != output.arrivals.end() && arrival->due <= cycle; ++arrival) {
    output.waiting += arrival->flits;
    if (observer != nullptr) observer->queued(first_link_ + port, arrival->due, output.waiting);
  }
  output.arrivals.erase(output.arrivals.begin(), arrival);
  if (!routes_.empty() && packet.link.kind != hw::PacketKind::segment) output.waiting -= flits;

  if (const auto* segment = std::get_if<hw::SegmentHeader>(&packet.header)) switch_use().note(*segment);
  ++output.packets;
  output.flits += flits;
  if (packet.link.kind == hw::PacketKind::rate) ++output.control_flits;
  output.waited += output.waiting;
  output.most_waiting = std::max(output.most_waiting, output.waiting);
  if (output.marker) {
    congestion::Marks unheard;
    output.marker->mark(cycle, flits, output.waiting, packet.marks.flow != 0 ? packet.marks : unheard);
  }
  if (observer != nullptr) observer->left(first_link_ + port, cycle, packet, output.waiting);
  if (log_ != nullptr) log_->add(first_link_ + port, cycle, packet);
}

LinkFigures Monitor::figures(unsigned port) const {
  const Output& output = outputs_[port];
  const unsigned size = flit_bytes(surroundings_.shape);
  return {.packets = output.packets,
          .flits = output.flits,
          .control_flits = output.control_flits,
          .mean_queue_bytes = static_cast<double>(output.waited * size) /
                              static_cast<double>(std::max<std::uint64_t>(output.packets, 1)),
          .peak_queue_bytes = output.most_waiting * size};
}

}  // namespace weir::sim
