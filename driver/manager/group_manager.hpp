// Gives groups their trees, entries and windows, and moves these from idle groups to busy ones.
// It acts only when it receives a request, and the same requests in the same order have the same effect.
#pragma once

#include <cstdint>
#include <functional>

#include "driver/manager/installer.hpp"
#include "driver/manager/protocol.hpp"
#include "driver/manager/roster.hpp"

namespace weir::manager {

struct Limits {
  unsigned entries, windows;  // of a switch and of a port that may be used; 0 is all
  Picoseconds idle_time;      // after which a group gives way
  unsigned retry_calls;       // for which a refusal stands
  Quotas quotas;
  std::optional<Terms> terms;
};

struct Usage {
  std::uint64_t installed;   // times that a group was given its entries
  std::uint64_t live;        // groups that hold entries now, broken ones included
  std::uint64_t take_overs;  // times that a group gave way
};

class GroupManager {
 public:
  // The two networks must outlive the manager, and `management` must not call receive() from within a call.
  GroupManager(const Network& network, const hw::Configuration& shape, const Limits& limits,
               ManagementNetwork& management);
  GroupManager(const GroupManager&) = delete;
  GroupManager& operator=(const GroupManager&) = delete;

  // Throws std::invalid_argument if the request breaks the protocol.
  void receive(Rank from, const Request& request);

  [[nodiscard]] Usage usage() const { return usage_; }

  // If set, it hears of each group that is given its entries.
  std::function<void(const Group&)> on_install;

 private:
  void handle(Rank from, const Joined& joined) { roster_.join(from, joined); }
  void handle(Rank from, Ask ask);
  void handle(Rank from, const Activity& activity);
  void handle(Rank from, const Left& left);

  void serve(Group& group);
  void decide(Group& group, const Ask& ask);
  void answer(Group& group, const WaitingAsk& waiting, const Decision& decision);
  void lower(Group& group, Holding keeps);
  bool retire_if_deserted(Group& group);

  [[nodiscard]] Holding claim_of(const Ask& ask) const;
  bool start_take_over(Group& claimant, Holding need);
  void count_reply(Group& victim, Member& member);
  void finish_take_over(Group& claimant);

  const Network& network_;
  hw::Configuration shape_;
  Limits limits_;
  ManagementNetwork& management_;
  Inventory inventory_;
  TreePlanner planner_;
  Installer installer_;
  Roster roster_;
  Usage usage_{};
  std::uint64_t uses_ = 0;
};

}  // namespace weir::manager
