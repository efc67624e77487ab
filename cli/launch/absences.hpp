// Finds the ranks that the keeper takes to be running but that are blocked outside Weir, or gone.
#pragma once

#include "cli/launch/process_table.hpp"
#include "cli/launch/processes.hpp"
#include "rtl-sim/time/keeper.hpp"

namespace weir::launch {

class Absences {
 public:
  Absences(const sim::Channel& channel, const Processes& processes, sim::Keeper& keeper,
           Picoseconds pass_over_after, std::optional<Rank> debugged);

  // Call it often. It looks at the processes a few times in each run.pass_over_after.
  void check();

 private:
  using Clock = std::chrono::steady_clock;

  struct Watch {
    std::uint64_t round = 0;  // in which it was last seen running
    std::uint64_t pulse = 0;
    std::uint64_t cpu_ticks = 0;
    Clock::time_point last_awake;
  };

  void check(Rank rank, Clock::time_point now);
  ProcessStatus inspect(Rank rank);

  const sim::Channel& channel_;
  const Processes& processes_;
  sim::Keeper& keeper_;
  std::optional<Rank> debugged_;  // it is waited for, however long its user thinks
  Clock::duration patience_, interval_;
  Clock::time_point next_round_;
  std::uint64_t round_ = 1;
  std::vector<Watch> watches_;
  std::optional<ProcessTree> tree_;  // of this round, if it needed one
};

}  // namespace weir::launch
