// Follows the program's calls, for the profile and for recording and replaying compute. It does nothing in a
// run that wants none of these. call_log.cpp also takes the notes of rank.h.
#pragma once

#include "driver/abi/journal.hpp"

namespace weir::driver {

// The compute to charge before `call`, which is what was measured unless the run is a replay.
Picoseconds log_burst(const char* call, Picoseconds measured);

// Around an outermost call. `work` is the part of its time that was charged and not waited.
void log_call_begin(const char* call);
void log_call_end(Picoseconds work);

void log_empty_poll();
void log_post(Rank peer, bool is_fetch);
void log_collective(int comm, std::uint32_t tally, std::uint64_t bytes, Picoseconds began);

// In a forked child, before it lets go of the slot.
void log_fork();

}  // namespace weir::driver
