// The timing of weir_scheduler and of the datapath behind it: when a job starts, and when its result is ready
// at each target.
#pragma once

#include <optional>
#include <vector>

#include "rtl-sim/engines/fast/group_table.hpp"
#include "rtl-sim/engines/fast/router.hpp"

namespace weir::sim::fast {

class Scheduler {
 public:
  Scheduler(const hw::Configuration& shape, Router& router) : router_(router), lanes_(shape.ports) {}

  void push(Cycle visible_at, Job&& job);

  [[nodiscard]] Cycle next_work() const { return next_work_; }

  // Before the router's step in the same cycle.
  void step(Cycle now);

 private:
  struct Claim {
    hw::PortSet sources, targets;
    [[nodiscard]] bool meets(const Job& job) const {
      return ((sources & job.sources) | (targets & job.targets)).any();
    }
  };

  struct Lane {
    TimedQueue<Job> jobs;
    Claim held;
    Cycle reads_until = 0, holds_until = 0, level_cycles = 0;
  };

  [[nodiscard]] bool is_waiting(unsigned lane, Cycle now) const { return lanes_[lane].jobs.next() <= now; }
  [[nodiscard]] std::optional<unsigned> choose(Cycle now);
  void start(unsigned lane, Cycle now);
  void deliver(const Job& job, Cycle started_at);

  Router& router_;
  std::vector<Lane> lanes_;
  hw::PortSet loaded_, holding_;
  std::optional<unsigned> favoured_;
  std::optional<Job> started_;  // in the last cycle
  Cycle next_work_ = never;
};

}  // namespace weir::sim::fast
