#include "host-lib/planner.hpp"

#include <bit>
#include <cmath>

namespace weir::host {
namespace {

// The hosts must be faster by so much. Theirs is the least of many predictions, and so tends to be too low.
constexpr double margin = 0.03;

// A vote is held only where bundles of short blocks would gain so much, as long blocks pay for it too.
constexpr double vote_margin = 0.08;

// Up, to one of eight steps between two powers of two.
Size rounded_up(Size bytes) {
  const Size step =
      std::max<Size>(1, static_cast<Size>(std::bit_floor(static_cast<std::uint64_t>(bytes))) / 8);
  return divide_up(bytes, step) * step;
}

}  // namespace

// Similar sizes share a choice, so a program whose sizes keep changing searches only now and then.
Problem Planner::rounded(const Problem& problem) const {
  const Size blocks = has_blocks(problem.collective) ? placement_.members() : 1;
  Problem similar{.collective = family_of(problem.collective),
                  .bytes = rounded_up(divide_up(problem.bytes, blocks)) * blocks,
                  .ordered = problem.ordered};
  if (const Size largest = rounded_up(load_of(problem).largest); largest * blocks > similar.bytes) {
    similar.lengths = {largest};
  }
  return similar;
}

std::optional<Prediction> Planner::best_of(const std::vector<Algorithm>& algorithms, const Problem& problem,
                                           const Rule& rule) {
  const Problem similar = rounded(problem);
  const bool offloads = algorithms.front() == Algorithm::offload;
  const bool is_free = !rule.sets_parameters() && (offloads || !rule.algorithm);
  const std::tuple key(similar.collective, similar.bytes, load_of(similar).largest, similar.ordered,
                       offloads);
  if (const auto found = known_.find(key); is_free && found != known_.end()) return found->second;

  std::optional<Prediction> best;
  for (const Algorithm algorithm : algorithms) {
    for (const Prediction& each : tune(costs_, placement_, similar, algorithm, rule)) {
      if (!best || each.nanoseconds < best->nanoseconds) best = each;
    }
  }
  if (is_free) known_.emplace(key, best);
  return best;
}

std::optional<Prediction> Planner::best_on_hosts(const Problem& problem, const Rule& rule) {
  if (rule.algorithm && rule.algorithm < Algorithm::offload) return best_of({*rule.algorithm}, problem, rule);
  std::vector<Algorithm> algorithms = algorithms_for(problem.collective);
  // Bundling pays only for short blocks, and without a vote no member of an alltoallv knows whether the
  // others' are.
  if (has_private_lengths(problem.collective)) algorithms.resize(1);
  return best_of(algorithms, problem, rule.algorithm ? Rule{} : rule);
}

// A call that is not blocking stays with one round of messages, which needs no help while the program
// computes.
std::optional<Prediction> Planner::by_vote(Mode mode, Facts facts, const Problem& problem) {
  facts.collective = Collective::allreduce;
  if (family_of(problem.collective) != Collective::alltoallv || !weighs_paths(mode, facts) ||
      why_host(mode, facts))
    return std::nullopt;
  if (!bundling_) {
    const Problem shortest{Collective::alltoallv};
    const std::vector<Prediction> all = candidates(shortest);
    const double straight = best_on_hosts(shortest, {}).value().nanoseconds;
    bundling_ = all.front().method;
    bundling_->quorum = 1;
    const double share = predict(costs_, placement_, load_of(shortest), *bundling_) / straight;
    // With fewer blocks than this, sending them straight may be faster.
    bundling_->quorum =
        share < 1 - vote_margin ? static_cast<int>(std::ceil(2 * (facts.members - 1) * share)) : 0;
  }
  if (bundling_->quorum == 0) return std::nullopt;
  return Prediction{*bundling_, predict(costs_, placement_, load_of(problem), *bundling_)};
}

std::optional<Decision> Planner::decide_by(const Rule& rule, Mode mode, const Facts& facts,
                                           const Problem& problem) {
  std::optional<Reason> reason = why_host(mode, facts);
  if (!reason && rule.path != Rule::Path::automatic && rule.algorithm != Algorithm::offload)
    reason = Reason::rule;
  if (rule.algorithm == Algorithm::mpich) return Decision{{}, reason};

  if (rule.path == Rule::Path::automatic && !rule.sets_parameters()) {
    if (const std::optional<Prediction> voted = by_vote(mode, facts, problem))
      return Decision{*voted, reason};
  }

  const bool weighs = !reason && !rule.algorithm && weighs_paths(mode, facts);
  const auto on_hosts = reason || weighs ? best_on_hosts(problem, rule) : std::nullopt;
  if (reason) return on_hosts ? std::optional(Decision{*on_hosts, reason}) : std::nullopt;
  const Prediction in_switch = best_of({Algorithm::offload}, problem, rule).value();
  if (on_hosts && on_hosts->nanoseconds < (1 - margin) * in_switch.nanoseconds)
    return Decision{*on_hosts, Reason::slower};
  return Decision{in_switch};
}

Decision Planner::decide(Mode mode, const Facts& facts, const Problem& problem, const Rules& rules) {
  if (!has_schedules(mode, facts)) return {{}, why_host(mode, facts)};
  for (const Rule& rule : rules) {
    if (!rule.covers(problem)) continue;
    if (std::optional<Decision> decision = decide_by(rule, mode, facts, problem)) {
      decision->rule = &rule;
      return *decision;
    }
  }
  return decide_by({}, mode, facts, problem).value();
}

std::vector<Prediction> Planner::candidates(const Problem& problem) const {
  std::vector<Algorithm> algorithms = algorithms_for(problem.collective);
  algorithms.push_back(Algorithm::offload);
  std::vector<Prediction> all;
  for (const Algorithm algorithm : algorithms) {
    for (const Prediction& each : tune(costs_, placement_, rounded(problem), algorithm, {}))
      all.push_back(each);
  }
  std::ranges::stable_sort(all, {}, &Prediction::nanoseconds);
  return all;
}

}  // namespace weir::host
