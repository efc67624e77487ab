#include "rtl-sim/engines/fast/fast_engine.hpp"

#include <algorithm>

#include "rtl-sim/engines/fast/tracker.hpp"

namespace weir::sim {
namespace {

// A register write is seen by the tables a cycle after the pins.
constexpr Cycle write_to_table = 1;

class FastEngine final : public SwitchEngine {
 public:
  FastEngine(const hw::Configuration& shape, Ports& outputs, const CustomUnits& custom)
      : router_(shape, outputs),
        groups_(shape, custom),
        scheduler_(shape, router_),
        tracker_(shape, groups_, scheduler_) {}

  void configure(std::span<const hw::TableWrite> writes) override {
    for (const hw::TableWrite& write : writes) apply(write);
  }

  void packet(unsigned port, Cycle cycle, Packet&& packet) override {
    if (packet.link.kind != hw::PacketKind::segment) return router_.receive(port, cycle, std::move(packet));
    tracker_.receive(port, cycle, std::move(packet));
  }

  void credit(unsigned port, Cycle cycle, hw::Credit credit) override { router_.credit(port, cycle, credit); }
  void write(Cycle cycle, const hw::TableWrite& write) override {
    writes_.push(cycle + write_to_table, write);
  }

  [[nodiscard]] Cycle next_work() const override {
    return std::min({router_.next_work(), scheduler_.next_work(), tracker_.next_work(), writes_.next()});
  }

  void run_until(Cycle end) override {
    for (Cycle now = next_work(); now < end; now = next_work()) {
      ++steps_;
      if (writes_.next() == now) {
        const hw::TableWrite write = writes_.pop();
        if (std::holds_alternative<hw::ClearSlotRow>(write.row)) tracker_.skip_pick(now);
        apply(write);
      }
      if (tracker_.next_work() == now) tracker_.step(now);
      if (scheduler_.next_work() == now) scheduler_.step(now);
      if (router_.next_work() == now) router_.step(now);
    }
  }

  [[nodiscard]] std::uint64_t clocked_cycles() const override { return steps_; }

 private:
  // Payloads are held by reference, so it does not matter which window would store them.
  void apply(const hw::TableWrite& write) {
    std::visit(
        [&](const auto& row) {
          if constexpr (requires { router_.write(write.ports, row); }) router_.write(write.ports, row);
          if constexpr (requires { groups_.write(write.ports, row); }) groups_.write(write.ports, row);
        },
        write.row);
  }

  fast::Router router_;
  fast::GroupTable groups_;
  fast::Scheduler scheduler_;
  fast::Tracker tracker_;
  TimedQueue<hw::TableWrite> writes_;
  std::uint64_t steps_ = 0;
};

}  // namespace

std::unique_ptr<SwitchEngine> make_fast_engine(const hw::Configuration& shape, Ports& outputs,
                                               const CustomUnits& custom) {
  return std::make_unique<FastEngine>(shape, outputs, custom);
}

}  // namespace weir::sim
