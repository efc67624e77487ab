// Who waits for what, when no rank can go on.
#pragma once

#include <string>
#include <vector>

#include "cli/launch/journal.hpp"
#include "rtl-sim/time/keeper.hpp"

namespace weir::launch {

// Asks each rank that sleeps in the driver. The result is indexed by rank.
std::vector<std::string> ask_ranks(const sim::Channel& channel, const sim::Keeper& keeper,
                                   JournalReader* journal);

// A line for each different text, with its ranks as ranges, cut to a screenful. Each line starts with a
// newline.
std::string group_by_text(const std::vector<std::string>& texts);

}  // namespace weir::launch
