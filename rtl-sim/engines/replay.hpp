// Replays one switch of a run through a model of its RTL, as the run goes, and checks what that sends.
#pragma once

#include "rtl-sim/engines/comparison.hpp"
#include "rtl-sim/engines/fan_out.hpp"
#include "rtl-sim/engines/recorder.hpp"

namespace weir::sim {

// It keeps only what is in flight. It throws EnginesDiffer if the RTL does not send what the run's switch
// sent.
class Replay final : public Recorder {
 public:
  // It simulates the cycles before `end`, and then destroys the RTL and costs nothing more.
  Replay(const SwitchModel& model, std::string switch_name, Cycle end);

  void configured(std::span<const hw::TableWrite> writes) override { rtl_->configure(writes); }
  void written(Cycle cycle, const hw::TableWrite& write) override;
  Ports& inputs() override { return inputs_; }
  Ports& outputs() override { return outputs_; }
  void reached(Cycle end) override;
  void ended(Cycle end) override { recorded_until_ = end; }

  // After a run whose last cycle is before `end`: catches up, and stops.
  void finish(Cycle end);

  // The first cycle that has not been simulated.
  [[nodiscard]] Cycle now() const { return now_; }

 private:
  void stop();

  Comparison comparison_;
  std::unique_ptr<SwitchEngine> rtl_;
  FanOut inputs_, outputs_;
  Cycle end_, now_ = 0, recorded_until_ = 0;
};

}  // namespace weir::sim
