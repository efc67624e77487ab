#include "driver/manager/victims.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace weir::manager {
namespace {

// A grant that a member has yet to fetch must stay true, and another member is about to use it anyway.
bool can_be_recalled(const Group& group) {
  return !group.broken && !group.is_in_take_over() && !group.decisions.owes_a_grant();
}

}  // namespace

std::vector<GroupId> choose_victims(std::span<const Pool> shortages, const Inventory& inventory,
                                    Roster& roster) {
  using Aged = std::pair<std::uint64_t, GroupId>;
  std::set<Aged> chosen;
  for (const Pool pool : shortages) {
    std::vector<Aged> holders;
    for (const GroupId id : inventory.holders(pool)) {
      const Group* holder = roster.find(id);
      if (holder != nullptr && can_be_recalled(*holder)) holders.emplace_back(holder->last_used, id);
    }
    if (holders.empty()) return {};
    const auto oldest_end = holders.begin() + std::min(holders.size(), recalls_per_shortage);
    std::ranges::partial_sort(holders, oldest_end);
    chosen.insert(holders.begin(), oldest_end);
  }
  std::vector<GroupId> victims(chosen.size());
  std::ranges::transform(chosen, victims.begin(), &Aged::second);
  return victims;
}

// Unequal counts mean that some members have started a collective which others have not.
bool is_at_rest(const Group& victim) {
  const std::uint64_t started = victim.members.front().started;
  return !victim.found_busy && !victim.broken && victim.asks.empty() &&
         std::ranges::all_of(victim.members, [&](const Member& member) { return member.started == started; });
}

std::optional<std::map<GroupId, Holding>> choose_losses(std::span<const Pool> shortages,
                                                        const Inventory& inventory,
                                                        std::span<const GroupId> at_rest) {
  std::map<GroupId, Holding> losses;
  for (const Pool pool : shortages) {
    const std::span<const GroupId> holders = inventory.holders(pool);
    if (std::ranges::any_of(holders, [&](GroupId id) { return losses.contains(id); })) continue;
    const auto oldest = std::ranges::find_first_of(at_rest, holders);
    if (oldest == at_rest.end()) return std::nullopt;
    losses[*oldest] = pool.port ? Holding::entry : Holding::nothing;
  }
  return losses;
}

}  // namespace weir::manager
