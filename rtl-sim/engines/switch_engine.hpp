// One switch, by whatever means it is simulated. It knows cycles and ports, not links or SystemC.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "hw/configuration.hpp"
#include "rtl-sim/engines/packet.hpp"

namespace weir::sim {

// Takes packets and credits at numbered ports. A packet's cycle is its header's; its flits follow without a
// gap. On one port, cycles never go back.
class Ports {
 public:
  virtual ~Ports() = default;
  virtual void packet(unsigned port, Cycle cycle, Packet&& packet) = 0;
  virtual void credit(unsigned port, Cycle cycle, hw::Credit credit) = 0;
};

class SwitchEngine : public Ports {
 public:
  // Before cycle 0.
  virtual void configure(std::span<const hw::TableWrite> writes) = 0;

  // At most one a cycle.
  virtual void write(Cycle cycle, const hw::TableWrite& write) = 0;

  // The first cycle in which it has something to do, or `never`.
  [[nodiscard]] virtual Cycle next_work() const = 0;

  // Simulates the cycles before `end`, whose inputs must all have been given. It reports all that starts to
  // leave up to cycle `end`, and may report more.
  virtual void run_until(Cycle end) = 0;

  [[nodiscard]] virtual std::uint64_t clocked_cycles() const = 0;
};

// A Verilated switch is a shared library that exports this as `weir_switch_model`.
struct SwitchModel {
  const hw::Configuration* configuration;
  std::unique_ptr<SwitchEngine> (*make)(Ports& outputs);
};

// The configuration's own library, unless `file` names another. Throws std::invalid_argument.
const SwitchModel& load_switch_model(const hw::Configuration& configuration, const std::string& file = "");

}  // namespace weir::sim
