#include "host-lib/schedule/hazards.hpp"

namespace weir::host {

Hazards::Runs::iterator Hazards::split_at(Runs::iterator next, Size offset) {
  if (next != runs_.end() && next->first == offset) return next;
  return runs_.emplace_hint(next, offset, next == runs_.begin() ? Uses{} : std::prev(next)->second);
}

// The end is found by a walk, as the caller visits those runs anyway.
std::pair<Hazards::Runs::iterator, Hazards::Runs::iterator> Hazards::runs_of(const Region& region) {
  const auto first = split_at(runs_.lower_bound(region.offset), region.offset);
  auto end = std::next(first);
  while (end != runs_.end() && end->first < region.end()) ++end;
  return {first, split_at(end, region.end())};
}

void Hazards::read(const Region& region, StepIndex step, std::vector<StepIndex>& earlier) {
  const auto [first, end] = runs_of(region);
  for (auto run = first; run != end; ++run) {
    Uses& uses = run->second;
    earlier.push_back(uses.writer);
    readers_.push_back({step, uses.readers});
    uses.readers = readers_.size() - 1;
  }
}

void Hazards::write(const Region& region, StepIndex step, std::vector<StepIndex>& earlier) {
  const auto [first, end] = runs_of(region);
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
