// The vectors of an exported testbench: one switch's part in a run, flit by flit.
#pragma once

#include <set>
#include <vector>

#include "rtl-sim/engines/recorder.hpp"

namespace weir::cli {

class VectorRecorder final : public sim::Recorder {
 public:
  // Past this, the run ends with a RunError.
  static constexpr std::size_t most_vectors = 1'000'000;

  explicit VectorRecorder(const hw::Configuration& shape) : shape_(shape) {}

  void configured(std::span<const hw::TableWrite> writes) override;
  void written(sim::Cycle cycle, const hw::TableWrite& write) override { add({cycle, 'W', 0, write}); }
  sim::Ports& inputs() override { return inputs_; }
  sim::Ports& outputs() override { return outputs_; }
  void reached(sim::Cycle end) override;
  void ended(sim::Cycle /*end*/) override {}

  // Those that no packet enters or leaves by.
  [[nodiscard]] std::set<unsigned> idle_ports() const;

  // After the run, in the format of hw/testbench/weir_vectors_pkg.sv.
  [[nodiscard]] std::string text() const;

 private:
  struct Event {
    sim::Cycle cycle;
    char kind;
    unsigned port;
    std::variant<sim::Packet, hw::Credit, hw::TableWrite> what;
  };

  class Side final : public sim::Ports {
   public:
    Side(VectorRecorder& owner, char flit_kind, char credit_kind)
        : owner_(owner), flit_kind_(flit_kind), credit_kind_(credit_kind) {}

    void packet(unsigned port, sim::Cycle cycle, sim::Packet&& packet) override {
      owner_.vectors_ += packet.link.flits;
      owner_.add({cycle, flit_kind_, port, std::move(packet)});
    }

    void credit(unsigned port, sim::Cycle cycle, hw::Credit credit) override {
      owner_.add({cycle, credit_kind_, port, credit});
    }

   private:
    VectorRecorder& owner_;
    char flit_kind_, credit_kind_;
  };

  void add(Event event);

  const hw::Configuration shape_;
  Side inputs_{*this, 'I', 'C'}, outputs_{*this, 'O', 'R'};
  std::vector<Event> events_;
  std::size_t vectors_ = 0;
};

}  // namespace weir::cli
