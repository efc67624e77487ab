// What is to be put on the fabric.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "hw/configuration.hpp"
#include "rtl-sim/traffic/schedule.hpp"

namespace weir::traffic {

inline constexpr std::size_t max_patterns = 8;
inline constexpr std::size_t max_seats = 1 << 20;  // members of all the groups of one pattern
inline constexpr Picoseconds longest_time = std::chrono::hours(1);

struct Flow {
  Rank source, destination;
  std::uint64_t bytes;
  Picoseconds start;
};

using Flows = std::vector<Flow>;

enum class Pairing : std::uint8_t { uniform, permutation, incast, tornado };
inline constexpr std::array<std::string_view, 4> pairing_names{"uniform", "permutation", "incast", "tornado"};

struct MessagePattern {
  Pairing pairing;
  std::uint64_t bytes;
  std::optional<double> load;  // of an open loop, as a share of each sender's link cycles
  std::uint64_t count;         // of a batch: flows from each sender
};

struct CollectivePattern {
  hw::Collective kind;
  std::uint64_t bytes;
  std::uint64_t count;  // calls in each group
  hw::Operator op;
  hw::ElementType type;
  unsigned groups;
  Rank members;
};

using Part = std::variant<Flows, Schedule, MessagePattern, CollectivePattern>;

// One file's flows or schedule, or patterns that share the fabric. Open loops warm up first, and the other
// patterns start when that is over.
struct Workload {
  Rank ranks = 0;
  std::vector<Part> parts;
  Picoseconds warm_up{}, duration{};
  std::uint64_t seed = 1;
};

}  // namespace weir::traffic
