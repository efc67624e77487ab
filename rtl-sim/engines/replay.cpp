#include "rtl-sim/engines/replay.hpp"

#include <algorithm>

namespace weir::sim {

Replay::Replay(const SwitchModel& model, std::string switch_name, Cycle end)
    : comparison_(model.configuration->ports, std::move(switch_name)),
      rtl_(model.make(comparison_.rtl())),
      inputs_{rtl_.get()},
      outputs_{&comparison_.fast()},
      end_(end) {}

void Replay::written(Cycle cycle, const hw::TableWrite& write) {
  if (rtl_) rtl_->write(cycle, write);
}

void Replay::reached(Cycle end) {
  if (!rtl_) return;
  now_ = std::clamp(end, now_, end_);
  rtl_->run_until(now_);
  try {
    comparison_.check_until(now_);
  } catch (const EnginesDiffer&) {
    stop();
    throw;
  }
  if (now_ == end_) stop();
}

// The run did not wake a switch that had nothing to do.
void Replay::finish(Cycle end) {
  reached(std::min(end, recorded_until_));
  if (rtl_ && rtl_->next_work() == never) reached(end);
  stop();
}

void Replay::stop() {
  inputs_.receivers.clear();
  outputs_.receivers.clear();
  rtl_.reset();
}

}  // namespace weir::sim
