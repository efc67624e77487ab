// What a switch knows of its groups: their tables, and who has arrived in each slot. Nothing here takes time.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "hw/configuration.hpp"
#include "rtl-sim/engines/custom_units.hpp"
#include "rtl-sim/engines/packet.hpp"

namespace weir::sim::fast {

// One pass through the collective unit, with its result already computed.
struct Job {
  hw::PortSet sources, targets, takers;
  unsigned levels = 0;
  Packet result;
  const std::vector<hw::Plan>* plans = nullptr;  // by port
  Cycle level_cycles = 0;                        // of its operator
};

class GroupTable {
 public:
  GroupTable(const hw::Configuration& shape, CustomUnits custom)
      : shape_(shape), custom_(std::move(custom)) {}

  void write(const hw::PortSet& ports, const hw::GroupRow& row);
  void write(const hw::PortSet& ports, const hw::PlanRow& row);
  void write(const hw::PortSet& ports, const hw::ClearSlotRow& row);

  // The job that this segment completes, if any.
  std::optional<Job> arrive(unsigned port, Packet&& segment);

 private:
  struct Slot {
    hw::PortSet arrived, takers;
    std::uint16_t flits = 0;
    bool mismatch = false;
    hw::Signature signature;
    hw::Bid offer;
    std::vector<Payload> payloads;  // by port
  };

  struct Entry {
    hw::Branch branch;
    std::vector<hw::Plan> plans;
    std::vector<Slot> slots;  // the group's own, then the window's
  };

  Slot& slot(Entry& entry, const hw::Slot& name) const;
  Job complete(Entry& entry, Slot& state, hw::SegmentHeader header) const;
  Payload evaluate(const Entry& entry, Slot& state, unsigned tap) const;
  [[nodiscard]] Cycle level_cycles(hw::Operator op) const;

  const hw::Configuration& shape_;
  CustomUnits custom_;
  std::unordered_map<std::uint16_t, Entry> entries_;
};

}  // namespace weir::sim::fast
