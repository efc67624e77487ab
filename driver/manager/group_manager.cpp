#include "driver/manager/group_manager.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "driver/manager/victims.hpp"

namespace weir::manager {
namespace {

unsigned usable(unsigned limit, unsigned built) { return limit == 0 ? built : std::min(limit, built); }

Holding wish_of(const Ask& ask) { return ask.wants_window ? Holding::window : ask.need; }

// Only a member that disagrees with the first about the collective's length can ask for more than was
// decided. It then gets a decision of its own, so that the two can meet in the switches and be told of the
// mismatch.
bool settles(const Decision& decision, const Ask& ask) {
  const bool window_is_refused = decision.ask_again_at > ask.sequence;
  return !decision.granted || decision.holding >= (window_is_refused ? ask.need : wish_of(ask));
}

std::vector<HostId> hosts_of(const Group& group, const Network& network) {
  std::vector<HostId> hosts;
  hosts.reserve(group.members.size());
  for (const Member& member : group.members) hosts.push_back(network.placement.at(member.rank));
  return hosts;
}

std::vector<bool> who_may_still_ask(const Group& group) {
  std::vector<bool> may_ask;
  may_ask.reserve(group.members.size());
  for (const Member& member : group.members) may_ask.push_back(member.stage != Member::Stage::left);
  return may_ask;
}

}  // namespace

GroupManager::GroupManager(const Network& network, const hw::Configuration& shape, const Limits& limits,
                           ManagementNetwork& management)
    : network_(network),
      shape_(shape),
      limits_(limits),
      management_(management),
      inventory_(network, usable(limits.entries, shape.groups), usable(limits.windows, shape.windows),
                 limits.quotas),
      planner_(network, inventory_),
      installer_(network, shape_, inventory_, management) {}

void GroupManager::receive(Rank from, const Request& request) {
  std::visit([&](const auto& each) { handle(from, each); }, request);
}

// ---- Requests.

void GroupManager::handle(Rank from, Ask ask) {
  const Seat seat = roster_.seat(from, ask.group);
  if (ask.need == Holding::nothing)
    throw std::invalid_argument(fmt::format("rank {} asks for nothing", from));
  if (limits_.terms && ask.signature) ask.set(limits_.terms->appetite(*ask.signature));
  seat.group.asks.push_back({seat.member, ask});
  serve(seat.group);
}

void GroupManager::handle(Rank from, const Activity& activity) {
  const Seat seat = roster_.seat(from, activity.group);
  Member& member = seat.group.members[seat.member];
  if (!member.owes_activity) throw std::invalid_argument(fmt::format("rank {} answers no recall", from));
  member.started = activity.started;
  seat.group.found_busy |= activity.running || activity.idle_for < limits_.idle_time;
  count_reply(seat.group, member);
}

void GroupManager::handle(Rank from, const Left& left) {
  const Seat seat = roster_.leave(from, left.group);
  Group& group = seat.group;
  Member& member = group.members[seat.member];
  member.started = left.started;
  member.recalled = false;
  group.broken |= left.broken;
  group.decisions.pass(seat.member, std::numeric_limits<std::uint64_t>::max());
  if (member.owes_activity) {
    count_reply(group, member);
  } else if (!group.is_in_take_over()) {
    retire_if_deserted(group);
  }
}

// ---- Answers.

// Answers the waiting Asks in order, until one starts a take-over.
void GroupManager::serve(Group& group) {
  while (!group.asks.empty() && !group.is_in_take_over()) {
    const WaitingAsk waiting = group.asks.front();
    const Ask& ask = waiting.ask;
    if (const auto earlier = group.decisions.find(ask.sequence); !earlier || !settles(*earlier, ask)) {
      if (!group.tree_is_fixed) {
        group.footprint.tree = planner_.plan(hosts_of(group, network_), wish_of(ask) == Holding::window);
      }
      if (start_take_over(group, claim_of(ask))) return;
      decide(group, ask);
    }
    group.asks.pop_front();
    answer(group, waiting, group.decisions.find(ask.sequence).value());
  }
}

// Decides with what is free now. A refusal installs nothing: its `holding` only says what ran out.
void GroupManager::decide(Group& group, const Ask& ask) {
  Footprint& footprint = group.footprint;
  const std::vector<Pool> shortages = installer_.shortages(footprint, wish_of(ask));
  const Holding possible = shortages.empty()        ? wish_of(ask)
                           : shortages.front().port ? Holding::entry
                                                    : Holding::nothing;
  const bool granted = possible >= ask.need;
  if (granted) {
    if (!std::exchange(group.tree_is_fixed, true)) planner_.add_load(footprint.tree);
    if (footprint.holding() == Holding::nothing) {
      ++usage_.installed;
      ++usage_.live;
      if (on_install) on_install(group);
    }
    installer_.raise(footprint, group.id, possible);
  }
  group.last_used = ++uses_;
  const std::uint64_t ask_again_at =
      ask.sequence + (shortages.empty() ? 0 : std::max(limits_.retry_calls, 1U));
  group.decisions.record(ask.sequence, {possible, granted, ask_again_at}, who_may_still_ask(group));
}

void GroupManager::answer(Group& group, const WaitingAsk& waiting, const Decision& decision) {
  const Member& member = group.members[waiting.member];
  const SwitchId own_switch = network_.hosts[network_.placement[member.rank]].id;
  Answer reply{member.handle, decision.holding, 0, decision.ask_again_at};
  if (decision.granted) {
    reply.entry = group.footprint.entry_in(own_switch);
  } else if (decision.holding >= waiting.ask.need) {
    // It disagrees about the length, and would take the others' refusal for a grant.
    reply = {member.handle, Holding::nothing, 0, waiting.ask.sequence + 1};
  }
  reply.terms = limits_.terms;
  management_.notify(member.rank, reply);
  group.decisions.pass(waiting.member, waiting.ask.sequence);
}

// ---- Giving back.

void GroupManager::lower(Group& group, Holding keeps) {
  if (keeps == Holding::nothing && group.footprint.holding() != Holding::nothing) --usage_.live;
  installer_.lower(group.footprint, keeps);
}

// A broken group may have segments in flight, so what it holds stays out of use.
bool GroupManager::retire_if_deserted(Group& group) {
  if (group.left < group.members.size()) return false;
  if (!group.broken) lower(group, Holding::nothing);
  if (group.tree_is_fixed) planner_.remove_load(group.footprint.tree);
  roster_.erase(group.id);
  return true;
}

// ---- Take-over. A claim waits only for NICs, never for another claim, so claims cannot deadlock.

// A baseline has so few windows that an idle group must not keep one from a group that merely wants it.
Holding GroupManager::claim_of(const Ask& ask) const { return limits_.terms ? wish_of(ask) : ask.need; }

bool GroupManager::start_take_over(Group& claimant, Holding need) {
  Claim claim{choose_victims(installer_.shortages(claimant.footprint, need), inventory_, roster_)};
  if (claim.victims.empty()) return false;
  for (const GroupId id : claim.victims) {
    Group& victim = *roster_.find(id);
    victim.recalled_by = claimant.id;
    victim.found_busy = false;
    for (Member& member : victim.members) {
      if (member.stage != Member::Stage::joined) continue;
      member.recalled = member.owes_activity = true;
      ++claim.replies_due;
      management_.notify(member.rank, Recall{member.handle});
    }
  }
  claimant.claim = std::move(claim);
  return true;
}

void GroupManager::count_reply(Group& victim, Member& member) {
  member.owes_activity = false;
  Group& claimant = *roster_.find(victim.recalled_by);
  if (--claimant.claim.value().replies_due == 0) finish_take_over(claimant);
}

void GroupManager::finish_take_over(Group& claimant) {
  std::vector<Group*> victims;
  std::vector<GroupId> at_rest;
  const Claim claim = std::exchange(claimant.claim, std::nullopt).value();
  for (const GroupId id : claim.victims) {
    Group& victim = *roster_.find(id);
    if (retire_if_deserted(victim)) continue;
    victims.push_back(&victim);
    if (is_at_rest(victim)) {
      at_rest.push_back(id);
    } else {
      victim.last_used = ++uses_;
    }
  }

  // Other groups have come and gone since the recall, so the shortages are counted anew.
  const Ask ask = claimant.asks.front().ask;
  if (const auto losses =
          choose_losses(installer_.shortages(claimant.footprint, claim_of(ask)), inventory_, at_rest)) {
    for (const auto& [id, keeps] : *losses) lower(*roster_.find(id), keeps);
    usage_.take_overs += losses->size();
  }

  // The victims go on before the claimant's writes, for which every later notice waits.
  for (Group* victim : victims) {
    victim->recalled_by = nobody;
    for (Member& member : victim->members) {
      if (!std::exchange(member.recalled, false)) continue;
      management_.notify(member.rank, Resume{member.handle, victim->footprint.holding()});
    }
  }
  decide(claimant, ask);
  serve(claimant);
  for (Group* victim : victims) serve(*victim);
}

}  // namespace weir::manager
