// What a schedule came to, or why it cannot finish.
#include "rtl-sim/fabric/run_error.hpp"
#include "rtl-sim/topology/wiring.hpp"
#include "rtl-sim/traffic/costs.hpp"
#include "rtl-sim/traffic/schedule_load.hpp"
#include "rtl-sim/traffic/times.hpp"

namespace weir::traffic {

Figures ScheduleLoad::figures() const {
  if (unfinished_ != 0) throw sim::RunError(what_is_left());
  Volume volume;
  std::vector<Picoseconds> latencies;
  std::vector<bool> sends(schedule_.ranks);
  std::vector<Index> unreceived;
  for (Index index = 0; index < progress_.size(); ++index) {
    const Operation& send = schedule_.operations[index];
    const Progress& progress = progress_[index];
    if (send.kind != Schedule::Kind::send) continue;
    check_none_left(progress.arrival == never ? 1 : 0, "message");
    if (on_flow_)
      on_flow_({part(), volume.messages, send.rank, static_cast<Rank>(send.peer), send.amount, progress.start,
                progress.arrival});
    volume.add(hosts().shape, send.amount);
    latencies.push_back(progress.arrival - progress.start);
    sends[send.rank] = true;
    if (progress.partner == Schedule::none) unreceived.push_back(index);
  }

  const Picoseconds span = std::max(last_finish_, hosts().last_event());
  Figures figures{.name = "goal",
                  .description = fmt::format("{} on {}", sim::count_of(progress_.size(), "operation"),
                                             sim::count_of(schedule_.ranks, "rank")),
                  .offered = {volume.messages, volume.bytes},
                  .delivered = volume.over(span, hosts().platform.switches.cycle,
                                           std::count(sends.begin(), sends.end(), true)),
                  .latency = times_of(std::move(latencies)),
                  .data_packets = volume.packets};
  for (const Processor& processor : processors_) figures.rank_finishes.push_back(processor.finish);
  figures.completion = times_of(figures.rank_finishes);
  if (!unreceived.empty()) {
    figures.notes.push_back(fmt::format("{} met no receive, the first at {}",
                                        sim::count_of(unreceived.size(), "message"),
                                        schedule_.describe(unreceived.front())));
  }
  if (schedule_.names_other_nics)
    figures.notes.emplace_back("a host has one NIC, which serves every nic that the schedule names");
  return figures;
}

// Those that have started come first, for the others only wait for them.
std::string ScheduleLoad::what_is_left() const {
  constexpr std::size_t most_listed = 20;
  std::vector<Index> started, waiting, awaited(progress_.size());
  for (Index index = 0; index < progress_.size(); ++index) {
    if (progress_[index].is_finished) continue;
    const bool has_started = progress_[index].start != never;
    (has_started ? started : waiting).push_back(index);
    for (Index next = schedule_.operations[index].first_dependency; next != Schedule::none;
         next = schedule_.dependencies[next].next) {
      const Schedule::Dependency& dependency = schedule_.dependencies[next];
      if (!has_started || !dependency.on_start) awaited[dependency.waiter] = index;
    }
  }

  std::string text = fmt::format("the schedule cannot finish: {} of {} left", unfinished_,
                                 sim::count_of(progress_.size(), "operation"));
  started.insert(started.end(), waiting.begin(), waiting.end());
  for (const Index index : std::span(started).first(std::min(unfinished_, most_listed))) {
    text += fmt::format("\n{} waits for ", schedule_.describe(index));
    if (progress_[index].start == never) {
      text += &schedule_.labels[schedule_.operations[awaited[index]].label];
    } else {
      text += schedule_.operations[index].kind == Schedule::Kind::send ? "a receive" : "a message";
    }
  }
  return unfinished_ > most_listed ? fmt::format("{}\nand {} more", text, unfinished_ - most_listed) : text;
}

}  // namespace weir::traffic
