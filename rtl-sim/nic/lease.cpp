#include "rtl-sim/nic/lease.hpp"

#include <algorithm>

namespace weir::sim {

using manager::Appetite;
using manager::Holding;

Appetite Lease::appetite(const hw::Signature& signature, const hw::Configuration& shape) const {
  if (terms_) return terms_->appetite(signature);
  if (abi::needs_window(shape, signature.length)) return Appetite::needs;
  return signature.length > std::uint64_t{shape.group_slots} * shape.slot_bytes ? Appetite::wants
                                                                                : Appetite::none;
}

Lease::Verdict Lease::admit(const abi::Collective& collective, const hw::Configuration& shape) {
  using enum Verdict::Kind;
  if (asking_ || recalled_) return {wait};

  const Appetite for_window = appetite(collective.signature, shape);
  const bool needs_window = for_window == Appetite::needs;
  const bool window_possible = collective.sequence >= no_window_until_;
  if (collective.sequence < no_entry_until_) {
    return {.kind = refuse, .refusal = abi::Status::no_entry, .refused_until = no_entry_until_};
  }
  if (needs_window && !window_possible) {
    // A host foresees refusals by Weir's own rule, so under other terms it is promised none.
    return {
        .kind = refuse, .refusal = abi::Status::no_window, .refused_until = terms_ ? 0 : no_window_until_};
  }

  const bool wants_window = window_possible && for_window != Appetite::none;
  if (holding_ >= (wants_window ? Holding::window : Holding::entry))
    return {.kind = start, .windowed = wants_window};
  asking_ = {collective.group, collective.sequence, needs_window ? Holding::window : Holding::entry,
             wants_window};
  if (!terms_) asking_->signature = collective.signature;
  return {.kind = ask, .ask = *asking_};
}

void Lease::hear(const manager::Answer& answer) {
  terms_ = answer.terms;
  if (terms_ && asking_->signature) asking_->set(terms_->appetite(*asking_->signature));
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
