#include "host-lib/plans.hpp"

#include <cfenv>
#include <set>

#include "host-lib/algorithms/compose.hpp"

namespace weir::host {
namespace {

constexpr std::size_t most_plans = 32, most_steps = 64 << 10;

}  // namespace

// Never destroyed: a collective may still be counted while the process exits.
const char* lasting_label(const Method& method, Collective collective) {
  static auto* const labels = new std::set<std::string>;
  return labels->insert(label_of(method, collective)).first->c_str();
}

const std::shared_ptr<const Plan>& Plans::find(const Problem& problem, const Facts& facts) {
  const auto found = std::ranges::find_if(
      recent_, [&](const auto& plan) { return plan->problem == problem && plan->facts == facts; });
  if (found != recent_.end()) {
    std::rotate(recent_.begin(), found, found + 1);
    return recent_.front();
  }

  // Ranks that round differently must still choose alike.
  std::fenv_t programs_modes;
  std::fegetenv(&programs_modes);
  std::fesetenv(FE_DFL_ENV);
  const Decision decision = planner_->decide(mode_, facts, problem, rules_);
  std::fesetenv(&programs_modes);
  const Method& method = decision.chosen.method;
  Plan plan{problem, facts, method, decision.reason, lasting_label(method, problem.collective)};
  if (method.algorithm != Algorithm::mpich)
    plan.schedule = make_schedule(problem, placement(), self_, method);

  std::size_t kept = 0, steps = plan.schedule.steps.size();
  while (kept < std::min(recent_.size(), most_plans - 1) &&
         (steps += recent_[kept]->schedule.steps.size()) <= most_steps) {
    ++kept;
  }
  recent_.resize(kept);
  return *recent_.insert(recent_.begin(), std::make_shared<Plan>(std::move(plan)));
}

}  // namespace weir::host
