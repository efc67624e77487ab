// Speaks to a group manager for the NICs, one message at a time.
#pragma once

#include <vector>

#include "driver/manager/group_manager.hpp"
#include "tests/manager/mock_management.hpp"

namespace weir::test {

class Script {
 public:
  using Group = abi::GroupHandle;  // the same at every member
  using Holding = manager::Holding;

  static constexpr Picoseconds idle_time = std::chrono::microseconds(100);
  static constexpr unsigned retry_calls = 64;

  explicit Script(manager::Network wired, unsigned entries = 0, unsigned windows = 0)
      : network(std::move(wired)),
        management(network),
        groups(network, *hw::find_configuration("standard"), {entries, windows, idle_time, retry_calls},
               management) {}

  Group join(const std::vector<Rank>& members) {
    const Group group = members_.size();
    members_.push_back(members);
    for (const Rank rank : members) groups.receive(rank, manager::Joined{group, 0, members});
    return group;
  }

  void ask(Rank rank, Group group, std::uint64_t sequence, Holding need, bool wants_window = false) {
    groups.receive(rank, manager::Ask{group, sequence, need, wants_window || need == Holding::window});
  }

  // Throws unless the rank's next notice is of this kind.
  template <typename Kind>
  Kind next(Rank rank) {
    const Kind notice = std::get<Kind>(management.notices.at(rank).at(0));
    management.notices[rank].pop_front();
    return notice;
  }

  // A new group, all of whose members ask for its first collective and are answered.
  Group install(const std::vector<Rank>& members, Holding need = Holding::entry) {
    const Group group = join(members);
    for (const Rank rank : members) {
      ask(rank, group, 0, need);
      last_answer = next<manager::Answer>(rank);
    }
    return group;
  }

  InstalledTree tree_for(const std::vector<Rank>& members, Holding need = Holding::entry) {
    install(members, need);
    return management.tree(members.back(), last_answer.entry);
  }

  void leave(Group group, bool broken = false) {
    for (const Rank rank : members_.at(group)) groups.receive(rank, manager::Left{group, 1, broken});
  }

  manager::Network network;
  MockManagement management;
  manager::GroupManager groups;
  manager::Answer last_answer{};

 private:
  std::vector<std::vector<Rank>> members_;
};

}  // namespace weir::test
