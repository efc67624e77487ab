#include "rtl-sim/engines/fast/tracker.hpp"

#include <algorithm>

namespace weir::sim::fast {
namespace {

// The RTL's pipeline, in cycles.
constexpr Cycle arrival_to_pick = 2;
constexpr Cycle take_to_scheduler = 2;

}  // namespace

void Tracker::receive(unsigned port, Cycle cycle, Packet&& segment) {
  arrivals_[port].push(cycle + arrival_to_pick, std::move(segment));
  loaded_.set(port);
  next_work_ = std::min(next_work_, cycle + arrival_to_pick);
}

std::optional<Tracker::Pick> Tracker::pick(Cycle now) const {
  if (now == skipped_at_) return std::nullopt;
  const std::optional<unsigned> port = hw::find_port_from(first_, loaded_, [&](unsigned candidate) {
    return arrivals_[candidate].next() <= now && !(picked_ && picked_->port == candidate);
  });
  if (!port) return std::nullopt;
  const Packet& head = arrivals_[*port].front();
  return Pick{*port, head.link.flits, std::get<hw::SegmentHeader>(head.header)};
}

void Tracker::take(const Pick& picked, Cycle now) {
  hw::for_each_port(loaded_, [&](unsigned port) {
    TimedQueue<Packet>& queue = arrivals_[port];
    if (queue.next() > now || queue.front().link.flits != picked.flits ||
        std::get<hw::SegmentHeader>(queue.front().header) != picked.header) {
      return;
    }
    if (auto job = groups_.arrive(port, queue.pop()))
      scheduler_.push(now + take_to_scheduler, std::move(*job));
    if (queue.next() == never) loaded_.reset(port);
  });
}

void Tracker::step(Cycle now) {
  const std::optional<Pick> next = pick(now);
  if (picked_) take(*picked_, now);
  picked_ = next;
  if (picked_) first_ = picked_->port + 1;

  Cycle next_arrival = picked_ ? now : never;
  if (!picked_)
    hw::for_each_port(loaded_,
                      [&](unsigned port) { next_arrival = std::min(next_arrival, arrivals_[port].next()); });
  next_work_ = std::max(next_arrival, now + 1);
}

}  // namespace weir::sim::fast
