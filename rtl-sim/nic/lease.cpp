#include "rtl-sim/nic/lease.hpp"

#include <algorithm>

namespace weir::sim {

using manager::Holding;

Lease::Verdict Lease::admit(const abi::Collective& collective, const hw::Configuration& shape) {
  using enum Verdict::Kind;
  if (asking_ || recalled_) return {wait};

  const std::uint64_t length = collective.signature.length;
  const bool needs_window = abi::needs_window(shape, length);
  const bool window_possible = collective.sequence >= no_window_until_;
  if (collective.sequence < no_entry_until_) {
    return {.kind = refuse, .refusal = abi::Status::no_entry, .refused_until = no_entry_until_};
  }
  if (needs_window && !window_possible) {
    return {.kind = refuse, .refusal = abi::Status::no_window, .refused_until = no_window_until_};
  }

  const bool wants_window = window_possible && length > std::uint64_t{shape.group_slots} * shape.slot_bytes;
  if (holding_ >= (wants_window ? Holding::window : Holding::entry))
    return {.kind = start, .windowed = wants_window};
  asking_ = {collective.group, collective.sequence, needs_window ? Holding::window : Holding::entry,
             wants_window};
  return {.kind = ask, .ask = *asking_};
}

void Lease::hear(const manager::Answer& answer) {
  if (answer.holding == Holding::nothing) {
    no_entry_until_ = answer.ask_again_at;
  } else if (answer.holding == Holding::entry && asking_->wants_window) {
    no_window_until_ = answer.ask_again_at;
  }
  if (answer.holding >= asking_->need) {
    holding_ = answer.holding;
    entry_ = answer.entry;
  }
  asking_.reset();
}

void Lease::hear(const manager::Resume& resume) {
  holding_ = std::min(holding_, resume.keeps);
  recalled_ = false;
}

}  // namespace weir::sim
