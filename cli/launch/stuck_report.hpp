// Who waits for what, when no rank can go on or the run is cut short.
#pragma once

#include <string>

#include "cli/launch/journal.hpp"
#include "rtl-sim/time/keeper.hpp"

namespace weir::launch {

// Asks the ranks, while the keeper stands still. The report has a line for each different answer, cut to a
// screenful, and then the members that collectives lack. Each line starts with a newline.
std::string who_waits(const sim::Channel& channel, const sim::Keeper& keeper, JournalReader* journal);

}  // namespace weir::launch
