// What `weir bench` asks of the benchmark program, and what it gets back.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "hw/configuration.hpp"

namespace weir::bench {

enum class Kind : std::uint8_t {
  barrier,
  bcast,
  reduce,
  allreduce,
  gather,
  scatter,
  allgather,
  allgatherv,
  reduce_scatter,
  pingpong
};

// How much of a collective's vector one side of it holds.
enum class Share : std::uint8_t {
  nothing,
  root,   // the root has all of it, the others none
  block,  // each member has its own block
  all,
};

struct Pattern {
  std::string_view name;
  Share gives, takes;

  [[nodiscard]] constexpr bool is(Share share) const { return gives == share || takes == share; }
  [[nodiscard]] constexpr bool reduces() const { return gives == Share::all; }
};

// By Kind. The root is member 0.
inline constexpr std::array<Pattern, 10> patterns{{
    {"barrier", Share::nothing, Share::nothing},
    {"bcast", Share::root, Share::all},
    {"reduce", Share::all, Share::root},
    {"allreduce", Share::all, Share::all},
    {"gather", Share::block, Share::root},
    {"scatter", Share::root, Share::block},
    {"allgather", Share::block, Share::all},
    {"allgatherv", Share::block, Share::all},
    {"reduce_scatter", Share::all, Share::block},
    {"pingpong", Share::root, Share::all},
}};

constexpr const Pattern& pattern(Kind kind) { return patterns.at(static_cast<std::size_t>(kind)); }

struct Plan {
  Kind kind = Kind::allreduce;
  hw::ElementType type = hw::ElementType::float64;
  hw::Operator op = hw::Operator::sum;
  std::uint64_t least_size = 8, most_size = 4 << 20;
  unsigned iterations = 0;  // 0 chooses by size
  int warm_ups = -1;        // at full size; -1 is one short call
  unsigned communicators = 1;
  bool overlap = false;

  // The ranks of the world that make up one communicator, in its order.
  [[nodiscard]] std::vector<unsigned> members(unsigned communicator, unsigned ranks) const;

  // Doubling from the least, without those that round to the same vector.
  [[nodiscard]] std::vector<std::uint64_t> sizes(unsigned ranks) const;
};

// Means over the iterations, in simulated time.
struct Timing {
  double seconds = 0;             // from the common start to the last member's finish
  double start_call_seconds = 0;  // inside the call that starts a non-blocking form, on the slowest member
  std::string path, reason;
};

// Of one communicator at one size.
struct Measurement {
  std::uint64_t size = 0;
  unsigned communicator = 0;
  unsigned iterations = 0;
  Timing alone;
  Timing beside;  // the other communicators, or the sleep
  double sleep_seconds = 0;
};

// One line each.
std::string encode(const Plan& plan);
std::string encode(const Measurement& measurement);
Plan decode_plan(const std::string& line);
Measurement decode_measurement(const std::string& line);

}  // namespace weir::bench
