#include "host-lib/schedule/hazards.hpp"

namespace weir::host {

Hazards::Runs::iterator Hazards::split_at(Size offset) {
  const auto next = runs_.lower_bound(offset);
  if (next != runs_.end() && next->first == offset) return next;
  return runs_.emplace_hint(next, offset, next == runs_.begin() ? Uses{} : std::prev(next)->second);
}

void Hazards::read(const Region& region, StepIndex step, std::vector<StepIndex>& earlier) {
  const auto end = split_at(region.end());
  for (auto run = split_at(region.offset); run != end; ++run) {
    Uses& uses = run->second;
    earlier.push_back(uses.writer);
    readers_.push_back({step, uses.readers});
    uses.readers = readers_.size() - 1;
  }
}

void Hazards::write(const Region& region, StepIndex step, std::vector<StepIndex>& earlier) {
  const auto end = split_at(region.end());
  const auto first = split_at(region.offset);
  for (auto run = first; run != end; ++run) {
    earlier.push_back(run->second.writer);
    for (std::uint32_t at = run->second.readers; at != 0; at = readers_[at].next) {
      earlier.push_back(readers_[at].step);
    }
  }
  first->second = {step};
  runs_.erase(std::next(first), end);
}

}  // namespace weir::host
