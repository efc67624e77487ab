#include "host-lib/planner.hpp"

#include <bit>

namespace weir::host {
namespace {

// The hosts must be faster by so much. Theirs is the least of many predictions, and so tends to be too low.
constexpr double margin = 0.03;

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
  // Bundling pays only for short blocks, and no member of an alltoallv knows whether the others' are.
  if (has_private_lengths(problem.collective)) algorithms.resize(1);
  return best_of(algorithms, problem, rule.algorithm ? Rule{} : rule);
}

std::optional<Decision> Planner::decide_by(const Rule& rule, Mode mode, const Facts& facts,
                                           const Problem& problem) {
  std::optional<Reason> reason = why_host(mode, facts);
  if (!reason && rule.path != Rule::Path::automatic && rule.algorithm != Algorithm::offload)
    reason = Reason::rule;
  if (rule.algorithm == Algorithm::mpich) return Decision{{}, reason};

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
