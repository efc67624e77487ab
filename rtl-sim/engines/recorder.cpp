#include "rtl-sim/engines/recorder.hpp"

#include <algorithm>

#include "rtl-sim/engines/fan_out.hpp"

namespace weir::sim {
namespace {

// Ample for the few packets that are inside a switch when its ranks have finished.
constexpr Cycle time_to_drain = 1024;

class RecordedEngine final : public SwitchEngine {
 public:
  RecordedEngine(const MakeEngine& make, Recorder& recorder, Ports& outputs)
      : recorder_(recorder),
        outputs_{&recorder.outputs(), &outputs},
        engine_(make(outputs_)),
        inputs_{&recorder.inputs(), engine_.get()} {}

  ~RecordedEngine() override {
    outputs_.receivers.pop_back();
    try {
      engine_->run_until(latest_ + time_to_drain);
      recorder_.ended(latest_ + time_to_drain);
    } catch (const std::exception&) {
      recorder_.ended(0);  // the check engine has found a difference
    }
  }

  void configure(std::span<const hw::TableWrite> writes) override {
    recorder_.configured(writes);
    engine_->configure(writes);
  }

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    latest_ = std::max(latest_, cycle);
    inputs_.packet(port, cycle, std::move(packet));
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override {
    latest_ = std::max(latest_, cycle);
    inputs_.credit(port, cycle, credit);
  }

  void write(Cycle cycle, const hw::TableWrite& write) override {
    latest_ = std::max(latest_, cycle);
    recorder_.written(cycle, write);
    engine_->write(cycle, write);
  }

  [[nodiscard]] Cycle next_work() const override { return engine_->next_work(); }

  void run_until(Cycle end) override {
    latest_ = std::max(latest_, end);
    engine_->run_until(end);
    recorder_.reached(end);
  }

  [[nodiscard]] std::uint64_t clocked_cycles() const override { return engine_->clocked_cycles(); }

 private:
  Recorder& recorder_;
  FanOut outputs_;
  std::unique_ptr<SwitchEngine> engine_;
  FanOut inputs_;
  Cycle latest_ = 0;
};

}  // namespace

std::unique_ptr<SwitchEngine> make_recorded_engine(const MakeEngine& make, Recorder& recorder,
                                                   Ports& outputs) {
  return std::make_unique<RecordedEngine>(make, recorder, outputs);
}

}  // namespace weir::sim
