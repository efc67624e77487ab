// The timing of weir_tracker: one arrival is picked a cycle, and taken in the next with all that equal it.
#pragma once

#include <optional>
#include <vector>

#include "rtl-sim/engines/fast/group_table.hpp"
#include "rtl-sim/engines/fast/scheduler.hpp"

namespace weir::sim::fast {

class Tracker {
 public:
  Tracker(const hw::Configuration& shape, GroupTable& groups, Scheduler& scheduler)
      : groups_(groups), scheduler_(scheduler), arrivals_(shape.ports) {}

  void receive(unsigned port, Cycle cycle, Packet&& segment);

  // Clearing a slot takes the place of this cycle's pick.
  void skip_pick(Cycle cycle) { skipped_at_ = cycle; }

  [[nodiscard]] Cycle next_work() const { return next_work_; }
  void step(Cycle now);

 private:
  struct Pick {
    unsigned port;
    std::uint16_t flits;
    hw::SegmentHeader header;
  };

  [[nodiscard]] std::optional<Pick> pick(Cycle now) const;
  void take(const Pick& picked, Cycle now);

  GroupTable& groups_;
  Scheduler& scheduler_;
  std::vector<TimedQueue<Packet>> arrivals_;
  hw::PortSet loaded_;
  std::optional<Pick> picked_;  // in the last cycle
  unsigned first_ = 0;
  Cycle skipped_at_ = -1, next_work_ = never;
};

}  // namespace weir::sim::fast
