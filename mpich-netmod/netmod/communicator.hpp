// What the netmod keeps about one communicator.
#pragma once

#include <map>

#include "host-lib/plans.hpp"
#include "mpich-netmod/netmod/group.hpp"
#include "mpich-netmod/netmod/sharp.hpp"

namespace weir::netmod {

// What `weir run` says about the machine and the choice of algorithms.
class Policy {
 public:
  Policy();

  [[nodiscard]] const std::optional<SharpKeys>& sharp() const { return sharp_; }
  [[nodiscard]] const host::Costs& costs() const { return costs_; }
  [[nodiscard]] host::Mode mode() const { return mode_; }
  [[nodiscard]] const host::Rules& rules() const { return rules_; }

  // Communicators on the same hosts share their choices.
  std::shared_ptr<host::Planner> planner_for(const std::vector<int>& world_ranks);

 private:
  std::optional<SharpKeys> sharp_;
  host::Mode mode_;
  host::Costs costs_;
  host::Rules rules_;
  std::map<std::vector<int>, std::shared_ptr<host::Planner>> planners_;
};

// Members, as ranks of the world, with the plans for calls among them.
struct Members {
  std::vector<int> world_ranks;
  host::Plans plans;
};

class Communicator {
 public:
  Communicator(const Network& network, Policy& policy, MPI_Comm handle)
      : network_(network), policy_(policy), handle_(handle) {}

  // The text of the info key. A bad one is refused, and then by each collective until it is put right,
  // because MPICH ignores the refusal while it makes a communicator.
  void set_rules(const char* text);
  [[nodiscard]] const char* rules() const { return rules_text_ ? rules_text_->c_str() : nullptr; }

  Members& members();

  // For Facts::limit. Call members() first.
  std::optional<host::Limit> limit(const host::Facts& facts, const host::Problem& problem,
                                   const Arithmetic& arithmetic);

  // The first member of each host. They make up the group, and stand in for it when the network refuses.
  Members& leaders();

  // Number 0 is shared by the calls that are not persistent.
  std::shared_ptr<Group> group(std::uint32_t number);

  // Calls and persistent requests are numbered apart, from 1 on, alike at every member.
  std::uint32_t next_number(bool persistent) { return ++(persistent ? requests_ : calls_); }
  [[nodiscard]] std::uint32_t calls() const { return calls_; }

  // Rises when what was chosen for earlier calls no longer holds: the rules have changed, or the handle is
  // freed.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  void next_epoch() { ++epoch_; }

 private:
  [[nodiscard]] host::Rules all_rules() const;

  const Network& network_;
  Policy& policy_;
  MPI_Comm handle_;
  std::optional<std::string> rules_text_;
  bool are_rules_set_ = false;
  host::Rules rules_;
  std::shared_ptr<host::Planner> planner_;  // that of members_
  std::optional<Members> members_, leaders_;
  std::shared_ptr<Group> group_;
  std::uint64_t epoch_ = 0;
  std::uint32_t calls_ = 0, requests_ = 0;
};

}  // namespace weir::netmod
