// What is to be put on the fabric.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "driver/manager/network.hpp"
#include "hw/configuration.hpp"
#include "rtl-sim/traffic/schedule.hpp"
#include "rtl-sim/traffic/sizes.hpp"

namespace weir::traffic {

inline constexpr std::size_t max_patterns = 8;
inline constexpr std::size_t max_seats = 1 << 20;  // members of all the groups of one pattern
inline constexpr Picoseconds longest_time = std::chrono::hours(1);

using manager::Flow;
using Flows = std::vector<Flow>;

enum class Pairing : std::uint8_t { uniform, permutation, incast, tornado };
inline constexpr std::array<std::string_view, 4> pairing_names{"uniform", "permutation", "incast", "tornado"};

struct MessagePattern {
  Pairing pairing;
  std::uint64_t bytes;
  std::optional<double> load;  // of an open loop, as a share of each sender's link cycles
  std::uint64_t count;         // of a batch: flows from each sender
};

// At each moment of a Poisson process, `senders` ranks start a flow to one other.
struct Arrivals {
  Sizes sizes;
  double load;
  Rank senders;
};

inline constexpr std::array<std::string_view, 2> arrival_names{"poisson", "bursts"};

struct CollectivePattern {
  hw::Collective kind;
  std::uint64_t bytes;
  std::uint64_t count;  // calls in each group
  hw::Operator op;
  hw::ElementType type;
  unsigned groups;
  Rank members;
};

using Part = std::variant<Flows, Schedule, MessagePattern, Arrivals, CollectivePattern>;

// A file's flows or schedule, and patterns, that share the fabric. Open loops and arrivals warm up first, and
// the others start when that is over.
struct Workload {
  Rank ranks = 0;
  std::vector<Part> parts;
  Picoseconds warm_up{}, duration{};
  std::uint64_t seed = 1;
};

}  // namespace weir::traffic
