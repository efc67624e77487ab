#include "rtl-sim/engines/check_engine.hpp"

#include <algorithm>

#include "rtl-sim/engines/fan_out.hpp"
#include "rtl-sim/engines/fast/fast_engine.hpp"

namespace weir::sim {
namespace {

class CheckEngine final : public SwitchEngine {
 public:
  CheckEngine(const SwitchModel& rtl, std::string switch_name, Ports& outputs, const CustomUnits& custom)
      : comparison_(rtl.configuration->ports, std::move(switch_name)),
        fast_sent_{&comparison_.fast(), &outputs},
        fast_(make_fast_engine(*rtl.configuration, fast_sent_, custom)),
        rtl_(rtl.make(comparison_.rtl())) {}

  void configure(std::span<const hw::TableWrite> writes) override {
    fast_->configure(writes);
    rtl_->configure(writes);
  }

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    rtl_->packet(port, cycle, Packet(packet));
    fast_->packet(port, cycle, std::move(packet));
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override {
    fast_->credit(port, cycle, credit);
    rtl_->credit(port, cycle, credit);
  }

  void write(Cycle cycle, const hw::TableWrite& write) override {
    fast_->write(cycle, write);
    rtl_->write(cycle, write);
  }

  [[nodiscard]] Cycle next_work() const override {
    return std::min({fast_->next_work(), rtl_->next_work(), next_due_});
  }

  void run_until(Cycle end) override {
    fast_->run_until(end);
    rtl_->run_until(end);
    next_due_ = comparison_.check_until(end);
  }

  [[nodiscard]] std::uint64_t clocked_cycles() const override { return rtl_->clocked_cycles(); }

 private:
  Comparison comparison_;
  FanOut fast_sent_;
  std::unique_ptr<SwitchEngine> fast_, rtl_;
  Cycle next_due_ = never;
};

}  // namespace

std::unique_ptr<SwitchEngine> make_check_engine(const SwitchModel& rtl, std::string switch_name,
                                                Ports& outputs, const CustomUnits& custom) {
  return std::make_unique<CheckEngine>(rtl, std::move(switch_name), outputs, custom);
}

}  // namespace weir::sim
