#include "rtl-sim/engines/fast/group_table.hpp"

#include "host-lib/kernels/reduce.hpp"
#include "hw/operators/codes.hpp"

namespace weir::sim::fast {

void GroupTable::write(const hw::PortSet& /*ports*/, const hw::GroupRow& row) {
  entries_[row.entry].branch = row.branch;
}

void GroupTable::write(const hw::PortSet& ports, const hw::PlanRow& row) {
  std::vector<hw::Plan>& plans = entries_[row.entry].plans;
  plans.resize(shape_.ports);
  hw::for_each_port(ports, [&](unsigned port) { plans[port] = row.plan; });
}

void GroupTable::write(const hw::PortSet& /*ports*/, const hw::ClearSlotRow& row) {
  slot(entries_[row.slot.entry], row.slot) = {};
}

GroupTable::Slot& GroupTable::slot(Entry& entry, const hw::Slot& name) const {
  const std::size_t index = name.position + (name.windowed ? shape_.group_slots : 0);
  if (index >= entry.slots.size()) entry.slots.resize(index + 1);
  return entry.slots[index];
}

// The operand registers and the ALU.
Cycle GroupTable::level_cycles(hw::Operator op) const {
  constexpr unsigned built_in_latency = 4;
  return 1 + (hw::is_custom(op) ? custom_.at(hw::place_of(op)).latency : built_in_latency);
}

std::optional<Job> GroupTable::arrive(unsigned port, Packet&& segment) {
  const auto header = std::get<hw::SegmentHeader>(segment.header);
  Entry& entry = entries_.at(header.slot.entry);
  Slot& state = slot(entry, header.slot);
  if (header.down) {
    return Job{hw::PortSet().set(port),
               entry.branch.children,
               state.takers,
               0,
               std::move(segment),
               &entry.plans,
               level_cycles(header.signature.op)};
  }

  if (state.arrived.none()) {
    state.takers.reset();
    state.flits = 0;
    state.mismatch = false;
    state.payloads.resize(shape_.ports);
  } else {
    state.mismatch |= state.signature != header.signature;
  }
  if (state.arrived.none() ||
      std::pair(header.offer.rate, header.offer.link) < std::pair(state.offer.rate, state.offer.link))
    state.offer = header.offer;
  state.signature = header.signature;
  state.mismatch |= header.mismatch;
  state.arrived.set(port);
  state.takers.set(port, header.wants_data);
  if (segment.link.flits != 0) state.flits = segment.link.flits;
  state.payloads[port] = std::move(segment.payload);
  if (state.arrived != entry.branch.children) return std::nullopt;
  return complete(entry, state, header);
}

Job GroupTable::complete(Entry& entry, Slot& state, hw::SegmentHeader header) const {
  const hw::Branch& branch = entry.branch;
  const hw::PortSet parent = hw::PortSet().set(branch.parent);
  header.down = branch.is_root;
  header.wants_data = state.takers.any();
  header.mismatch = state.mismatch;
  header.offer = branch.is_root ? hw::no_limit : state.offer;
  if (branch.is_root) header.claim.bid = state.offer;
  Job job{branch.children,
          branch.is_root ? branch.children : parent,
          branch.is_root ? state.takers : parent,
          branch.levels,
          {.link = {.kind = hw::PacketKind::segment}, .header = header},
          &entry.plans,
          level_cycles(header.signature.op)};
  if (state.mismatch || job.takers.none()) {
    state.payloads.clear();
  } else if (state.flits != 0) {
    job.result.link.flits = state.flits;
    job.result.payload = evaluate(entry, state, entry.plans[hw::first_port(job.targets)].result);
  }
  state.arrived.reset();
  return job;
}

// Follows the plan from a tap back to the ports. Only collectives that move data leave an operand out, and
// they OR.
Payload GroupTable::evaluate(const Entry& entry, Slot& state, unsigned tap) const {
  if (tap < shape_.ports) return std::move(state.payloads[tap]);
  const hw::Plan& node = entry.plans[tap - shape_.ports];
  Payload left = evaluate(entry, state, node.left), right = evaluate(entry, state, node.right);
  if (!left || !right) return left ? left : right;

  const std::size_t bytes = left.size();
  Payload result = left.is_shared() ? Payload(bytes) : left;
  const hw::Operator op = state.signature.op;
  if (hw::is_custom(op)) {
    custom_[hw::place_of(op)].twin.combine(left.data(), right.data(), result.data(), bytes);
  } else {
    host::reduce(op, state.signature.element_type, left.data(), right.data(), result.data(), bytes);
  }
  return result;
}

}  // namespace weir::sim::fast
