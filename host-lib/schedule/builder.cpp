#include "host-lib/schedule/builder.hpp"

#include <algorithm>
#include <numeric>

namespace weir::host {
namespace {

using Kind = Step::Kind;

// A user's operator may want its operands aligned for any type.
constexpr Size scratch_alignment = 16;

// A segment takes over the scratch of the one so many before it.
constexpr std::size_t segments_with_own_scratch = 8;

}  // namespace

Region Builder::scratch(Size bytes) {
  const Region region{Space::scratch, scratch_used_, bytes};
  scratch_used_ += divide_up(bytes, scratch_alignment) * scratch_alignment;
  schedule_.scratch_bytes = std::max(schedule_.scratch_bytes, scratch_used_);
  return region;
}

template <class Add>
void Builder::cut(Size bytes, bool may_cut, const Add& add_piece) const {
  if (bytes == 0) return;
  const Size piece = divide_up(bytes / element_, may_cut ? cutting_.pieces(bytes) : 1) * element_;
  for (Size offset = 0; offset < bytes; offset += piece) {
    add_piece(Extent{offset, std::min(piece, bytes - offset)});
  }
}

StepIndex Builder::send(int peer, const Region& from, StepIndex after) {
  StepIndex last = no_step;
  if (peer == spared_) return last;
  cut(from.bytes, cutting_.on_host || is_remote(peer), [&](Extent piece) {
    last = add_message({Kind::send, peer, sent_[peer]++, from.part(piece)}, after);
  });
  return is_remote(peer) ? last : no_step;
}

StepIndex Builder::receive(int peer, const Region& to) {
  StepIndex last = no_step;
  if (self_ == spared_) return last;
  cut(to.bytes, cutting_.on_host || is_remote(peer), [&](Extent piece) {
    last = add_message({.kind = Kind::receive, .peer = peer, .tag = received_[peer]++, .to = to.part(piece)},
                       no_step);
  });
  return last;
}

StepIndex Builder::reduce(const Region& left, const Region& right, const Region& to) {
  StepIndex last = no_step;
  cut(to.bytes, true, [&](Extent piece) {
    last = add(
        {.kind = Kind::reduce, .from = left.part(piece), .with = right.part(piece), .to = to.part(piece)});
  });
  return last;
}

void Builder::copy(const Region& from, const Region& to) {
  if (to.bytes > 0 && from != to) add({.kind = Kind::copy, .from = from, .to = to});
}

void Builder::offload(Problem problem, const Region& from, const Region& to) {
  const auto tag = static_cast<std::uint32_t>(schedule_.offloads.size());
  schedule_.offloads.push_back(std::move(problem));
  // Otherwise a leader would see its host's votes only after it has posted all its own messages.
  if (schedule_.ballot.bytes > 0) gate_ = add({.from = schedule_.ballot});
  fenced_.push_back(add({.kind = Kind::offload, .tag = tag, .from = from, .to = to}));
}

Region Builder::vote(bool yes) {
  schedule_.votes_yes = yes;
  return schedule_.ballot = scratch(element_);
}

void Builder::signal(int peer) { add({Kind::send, peer, sent_[peer]++}); }

void Builder::expect_signal(int peer) { fenced_.push_back(add({Kind::receive, peer, received_[peer]++})); }

Region Builder::packed(const std::vector<Region>& regions) {
  std::vector<Region> runs;
  Size total = 0;
  for (const Region& region : regions) {
    total += region.bytes;
    if (!runs.empty() && runs.back().space == region.space && runs.back().end() == region.offset) {
      runs.back().bytes += region.bytes;
    } else {
      runs.push_back(region);
    }
  }
  if (runs.size() == 1) return runs.front();
  const Region whole = scratch(total);
  Size offset = 0;
  for (const Region& run : runs)
    copy(run, whole.part({std::exchange(offset, offset + run.bytes), run.bytes}));
  return whole;
}

StepIndex Builder::add_message(const Step& step, StepIndex after) {
  if (weighed(step.from.bytes + step.to.bytes) <= long_work || !is_remote(step.peer))
    return add(step, {&after, 1});
  return round_.emplace_back(add(step, std::array{after, round_gate_}));
}

void Builder::next_round() {
  if (!round_.empty()) round_gate_ = join(round_);
  round_.clear();
}

void Builder::next_segment() {
  round_.clear();
  round_gate_ = no_step;
  next_stage();
  // What was taken before the first segment stays.
  if (stage_ends_.empty()) scratch_kept_ = scratch_used_;
  if (stage_ends_.size() % segments_with_own_scratch == 0) scratch_used_ = scratch_kept_;
  stage_ends_.emplace_back();
  stage_.clear();
  open_stage();
}

void Builder::next_stage() {
  if (stage_ends_.empty()) return;
  stage_gate_ = no_step;
  stage_ends_.back().push_back(join(stage_));
  stage_.clear();
  open_stage();
}

void Builder::open_stage() {
  stage_gate_ = no_step;
  if (stage_ends_.size() <= segments_a_stage) return;
  const std::vector<StepIndex>& ahead = stage_ends_[stage_ends_.size() - 1 - segments_a_stage];
  if (const std::size_t stage = stage_ends_.back().size(); stage < ahead.size()) stage_gate_ = ahead[stage];
}

// Leaves in `steps` the one step that stands for them all.
StepIndex Builder::join(std::vector<StepIndex>& steps) {
  if (steps.size() > 1) steps = {add({}, std::vector(steps))};
  return steps.empty() ? no_step : steps.front();
}

StepIndex Builder::add(const Step& step, std::span<const StepIndex> after) {
  const auto index = static_cast<StepIndex>(schedule_.steps.size());
  schedule_.steps.emplace_back(step).when = when_;
  if (!stage_ends_.empty()) stage_.push_back(index);

  earlier_.assign({gate_, stage_gate_});
  earlier_.insert(earlier_.end(), after.begin(), after.end());
  for (const Region* read : {&step.from, &step.with}) {
    if (read->bytes > 0 && read->space != Space::input) hazards(*read).read(*read, index, earlier_);
  }
  if (when_ != Step::When::always) hazards(schedule_.ballot).read(schedule_.ballot, index, earlier_);
  if (step.to.bytes > 0) hazards(step.to).write(step.to, index, earlier_);

  std::erase_if(earlier_, [&](StepIndex other) { return other >= index; });
  std::ranges::sort(earlier_);
  earlier_.erase(std::unique(earlier_.begin(), earlier_.end()), earlier_.end());
  for (const StepIndex other : earlier_) waits_.emplace_back(other, index);
  schedule_.awaited.push_back(earlier_.size());
  if (earlier_.empty()) schedule_.first_steps.push_back(index);
  return index;
}

Schedule Builder::finish() && {
  std::vector<std::uint32_t>& starts = schedule_.waiter_starts;
  starts.assign(schedule_.steps.size() + 1, 0);
  for (const auto& wait : waits_) ++starts[wait.first + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  schedule_.waiters.resize(waits_.size());
  std::vector<std::uint32_t> next = starts;
  for (const auto& [step, waiter] : waits_) schedule_.waiters[next[step]++] = waiter;
  return std::move(schedule_);
}

}  // namespace weir::host
