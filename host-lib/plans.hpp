// One member's recent decisions with their schedules, so that a repeated call only looks its own up.
#pragma once

#include <memory>

#include "host-lib/planner.hpp"

namespace weir::host {

// As label_of(), but it lasts as long as the process.
const char* lasting_label(const Method& method, Collective collective);

struct Plan {
  Problem problem;
  Facts facts;
  Method method;
  std::optional<Reason> reason;
  const char* label;
  Schedule schedule;
};

class Plans {
 public:
  Plans(std::shared_ptr<Planner> planner, int self, Mode mode)
      : planner_(std::move(planner)), self_(self), mode_(mode) {}

  void set_rules(Rules rules) {
    rules_ = std::move(rules);
    recent_.clear();
  }

  [[nodiscard]] bool has_schedules(const Facts& facts) const { return host::has_schedules(mode_, facts); }
  [[nodiscard]] const Placement& placement() const { return planner_->placement(); }
  [[nodiscard]] int self() const { return self_; }

  // The reference holds until the next call.
  const std::shared_ptr<const Plan>& find(const Problem& problem, const Facts& facts);

 private:
  std::shared_ptr<Planner> planner_;
  int self_;
  Mode mode_;
  Rules rules_;
  std::vector<std::shared_ptr<const Plan>> recent_;  // the latest first
};

}  // namespace weir::host
