// Whom a take-over recalls, and who of them gives way.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "driver/manager/roster.hpp"

namespace weir::manager {

// A recall holds a group up for a round trip to the manager, so only this many are asked about one pool.
inline constexpr std::size_t recalls_per_shortage = 4;

// The least recently used holders of each pool, oldest first. Empty if some pool has none that can be asked.
std::vector<GroupId> choose_victims(std::span<const Pool> shortages, const Inventory& inventory,
                                    Roster& roster);

// Whether a recalled group, all of whose members have replied, has nothing in the switches and nothing to do.
bool is_at_rest(const Group& victim);

// What each group that gives way keeps; nothing if those at rest cannot end every shortage.
// `shortages` lists tables before ports, and `at_rest` the least recently used first.
std::optional<std::map<GroupId, Holding>> choose_losses(std::span<const Pool> shortages,
                                                        const Inventory& inventory,
                                                        std::span<const GroupId> at_rest);

}  // namespace weir::manager
