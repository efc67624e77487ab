// Chooses the path, the algorithm and its parameters for the calls on one set of members.
//
// All that it uses is the same at every member, so all choose alike.
#pragma once

#include <map>
#include <tuple>

#include "host-lib/choice.hpp"
#include "host-lib/model/search.hpp"

namespace weir::host {

struct Decision {
  Prediction chosen;             // with no time for MPICH's algorithm
  std::optional<Reason> reason;  // why not the switches
  const Rule* rule = nullptr;    // that applied
};

class Planner {
 public:
  Planner(const Costs& costs, Placement placement) : costs_(costs), placement_(std::move(placement)) {}

  [[nodiscard]] const Placement& placement() const { return placement_; }

  // The first rule that covers the call, and can be kept, applies.
  Decision decide(Mode mode, const Facts& facts, const Problem& problem, const Rules& rules);

  // The best of Weir's host algorithms that the rule allows, if any does.
  std::optional<Prediction> best_on_hosts(const Problem& problem, const Rule& rule);

  // Every algorithm that can run, at its best, the fastest first.
  [[nodiscard]] std::vector<Prediction> candidates(const Problem& problem) const;

 private:
  std::optional<Decision> decide_by(const Rule& rule, Mode mode, const Facts& facts, const Problem& problem);
  std::optional<Prediction> best_of(const std::vector<Algorithm>& algorithms, const Problem& problem,
                                    const Rule& rule);
  std::optional<Prediction> by_vote(Mode mode, Facts facts, const Problem& problem);
  [[nodiscard]] Problem rounded(const Problem& problem) const;

  const Costs& costs_;
  Placement placement_;

  // By collective, bytes, largest block, order, and whether it is the switches'.
  std::map<std::tuple<Collective, Size, Size, bool, bool>, std::optional<Prediction>> known_;
  std::optional<Method> bundling_;  // the best for an alltoallv, with no quorum if a vote would not pay
};

}  // namespace weir::host
