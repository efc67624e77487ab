// Turns steps that are written one after the other into a schedule. A step waits only for those with which it
// shares bytes, so an algorithm reads like a sequential program and runs like a pipeline.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "host-lib/schedule/hazards.hpp"

namespace weir::host {

// Messages and reductions of up to `until` bytes are cut into equal pieces of at most `piece`.
struct Cutting {
  static constexpr Size most_pieces = 64;

  Size piece = 0, until = 0;
  bool on_host = false;  // messages within a host too
  Size weight =
      1;  // of a byte, where long data goes another way than short: the proofs take those ways with little

  [[nodiscard]] Size pieces(Size bytes) const {
    return piece > 0 && bytes > piece && bytes <= until ? std::min(most_pieces, divide_up(bytes, piece)) : 1;
  }
  bool operator==(const Cutting&) const = default;
};

class Builder {
 public:
  // A stage of a pipeline works on so many segments at a time.
  static constexpr unsigned segments_a_stage = 2;

  Builder(const Problem& problem, const Placement& placement, int self, Cutting cutting)
      : element_(problem.element),
        ordered_(problem.ordered),
        placement_(placement),
        self_(self),
        cutting_(cutting),
        sent_(placement.members()),
        received_(placement.members()) {}

  [[nodiscard]] Size weighed(Size bytes) const { return bytes * cutting_.weight; }
  [[nodiscard]] Size element() const { return element_; }
  [[nodiscard]] bool ordered() const { return ordered_; }
  [[nodiscard]] bool is_remote(int peer) const {
    return placement_.host_of(peer) != placement_.host_of(self_);
  }

  Region scratch(Size bytes);

  // The n-th message to a peer meets the n-th that the peer expects. Steps on no bytes are left out.
  // Each gives its last step; a send only if it uses the network.
  StepIndex send(int peer, const Region& from, StepIndex after = no_step);
  StepIndex receive(int peer, const Region& to);
  StepIndex reduce(const Region& left, const Region& right, const Region& to);
  void copy(const Region& from, const Region& to);
  void offload(Problem problem, const Region& from, const Region& to);

  // Messages of no bytes.
  void signal(int peer);
  void expect_signal(int peer);

  // The regions' bytes end to end, through a copy unless they lie so already.
  Region packed(const std::vector<Region>& regions);

  // All later steps wait for the offloads and the expected signals so far.
  void fence() { gate_ = join(fenced_); }

  // Gives the ballot, which the caller reduces in place. Steps after only() depend on the outcome.
  Region vote(bool yes);
  void only(Step::When when) { when_ = when; }

  // Drops messages to the root of a broadcast, which has everything, until it is called with -1.
  int spare(int member) { return std::exchange(spared_, member); }

  // Later long messages on the network wait for those of the round that ends here. Flows share a link fairly,
  // so one that came early would slow one that others are waiting for, and the delay would grow from round to
  // round.
  void next_round();

  // A long vector runs through the same stages segment by segment.
  void next_segment();
  void next_stage();

  Schedule finish() &&;

 private:
  template <class Add>
  void cut(Size bytes, bool may_cut, const Add& add_piece) const;

  StepIndex add(const Step& step, std::span<const StepIndex> after = {});
  StepIndex add_message(const Step& step, StepIndex after);
  StepIndex join(std::vector<StepIndex>& steps);
  void open_stage();
  Hazards& hazards(const Region& region) { return hazards_[region.space == Space::output ? 0 : 1]; }

  Size element_;
  bool ordered_;
  const Placement& placement_;
  int self_;
  Cutting cutting_;
  int spared_ = -1;
  Step::When when_ = Step::When::always;

  Schedule schedule_;
  std::array<Hazards, 2> hazards_;
  std::vector<std::pair<StepIndex, StepIndex>> waits_;  // the earlier step, and its waiter
  std::vector<StepIndex> earlier_;
  std::vector<std::uint32_t> sent_, received_;  // by peer
  std::vector<StepIndex> fenced_;
  StepIndex gate_ = no_step;
  std::vector<StepIndex> round_;
  StepIndex round_gate_ = no_step;

  Size scratch_used_ = 0, scratch_kept_ = 0;
  std::vector<std::vector<StepIndex>> stage_ends_;  // by segment
  std::vector<StepIndex> stage_;
  StepIndex stage_gate_ = no_step;
};

}  // namespace weir::host
