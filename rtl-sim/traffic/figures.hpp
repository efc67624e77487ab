// What a workload came to. All times are simulated.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/abi/units.hpp"

namespace weir::traffic {

// A percentile is the least time that at least that share of the samples do not exceed.
struct Times {
  std::uint64_t count;
  double mean_seconds;
  Picoseconds median, p99, maximum;
};

// Of the flows that have at most `most_bytes`, and more than those of the class before.
struct SizeClass {
  std::uint64_t most_bytes;
  Times completion;
};

struct Throughput {
  std::uint64_t count = 0;  // messages, or calls of a collective
  std::uint64_t bytes = 0;
  std::optional<double> bytes_per_second;
  std::optional<double> link_share;  // of a sender's link cycles, header flits included
};

// Each figure is that of the rank where it is largest.
struct CollectiveTally {
  std::string_view name;
  std::uint64_t calls = 0, bytes = 0;
  Picoseconds time{};
};

// Of one part of the workload.
struct Figures {
  std::string name, description;
  Throughput offered, delivered;
  std::optional<Times> latency, completion;
  std::vector<SizeClass> by_size;          // those that have a flow
  std::uint64_t data_packets = 0;          // of messages, delivered in the whole run
  bool counts_calls = false;               // and not messages
  std::vector<Picoseconds> rank_finishes;  // of a schedule
  std::vector<std::string> notes;
};

// A flow of a file or a batch, or a message of a schedule.
struct FlowRecord {
  unsigned part;
  std::uint64_t number;
  Rank source, destination;
  std::uint64_t bytes;
  Picoseconds start, finish;
};

}  // namespace weir::traffic
