// The program that the tests run as each rank: `time_rank SCENARIO [ARGUMENT]`. It uses the driver without
// MPI.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "driver/clock/rank.h"
#include "driver/nic/queue_pair.hpp"

namespace weir::test {

using namespace std::chrono_literals;

using Scenarios = std::map<std::string, std::function<void(const std::string& argument)>>;

Scenarios clock_scenarios();
Scenarios message_scenarios();
Scenarios polling_scenarios();
Scenarios ending_scenarios();

driver::QueuePair& nic();
inline Rank self() { return nic().rank(); }
inline Rank ranks() { return nic().ranks(); }
inline Picoseconds now() { return Picoseconds(weir_rank_now()); }

// Prints "RANK.NAME VALUE".
void report(const std::string& name, std::int64_t value);
inline void report(const std::string& name, Picoseconds time) { report(name, time.count()); }

// Ends the rank with status 99 unless it holds.
void require(bool holds, const char* claim);

Picoseconds time_taken(const std::function<void()>& action);

// Only while the NIC's queue has room.
void send(Rank peer, std::uint64_t tag = 0, Bytes bytes = {});

// Both skip Drained, and return the tag.
std::uint64_t receive();
std::uint64_t receive_by_polling();

// An offloaded sum of one number from every rank.
std::uint64_t sum_over_ranks(std::uint64_t mine);

// Uses so much CPU time, or so much wall-clock time, without a call into Weir.
void compute_for(std::chrono::nanoseconds cpu_time);
void block_for(std::chrono::nanoseconds wall_time);

// Sends a line to the PMI server and returns its answer.
std::string pmi(const std::string& request);

}  // namespace weir::test
