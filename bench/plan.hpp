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
  gatherv,
  scatter,
  scatterv,
  allgather,
  allgatherv,
  reduce_scatter,
  reduce_scatterv,
  alltoall,
  alltoallv,
  alltoallw,
  scan,
  exscan,
  pingpong
};

// How much of a collective's vector one side of it holds.
enum class Share : std::uint8_t {
  nothing,
  root,   // the root has all of it, the others none
  block,  // each member has its own block
  all,
  exchange,  // each member has a whole vector of its own, with a block for every peer
  prefix,    // each member has a whole vector, reduced over the members up to it
};

enum class Blocks : std::uint8_t { equal, uneven };

struct Pattern {
  std::string_view name;
  Share gives, takes;
  Blocks blocks = Blocks::equal;

  [[nodiscard]] constexpr bool is(Share share) const { return gives == share || takes == share; }
  [[nodiscard]] constexpr bool has_blocks() const { return is(Share::block) || is(Share::exchange); }
  [[nodiscard]] constexpr bool reduces() const { return gives == Share::all; }
};

// By Kind. The root is member 0.
inline constexpr std::array<Pattern, 18> patterns{{
    {"barrier", Share::nothing, Share::nothing},
    {"bcast", Share::root, Share::all},
    {"reduce", Share::all, Share::root},
    {"allreduce", Share::all, Share::all},
    {"gather", Share::block, Share::root},
    {"gatherv", Share::block, Share::root, Blocks::uneven},
    {"scatter", Share::root, Share::block},
    {"scatterv", Share::root, Share::block, Blocks::uneven},
    {"allgather", Share::block, Share::all},
    {"allgatherv", Share::block, Share::all, Blocks::uneven},
    {"reduce_scatter", Share::all, Share::block},
    {"reduce_scatterv", Share::all, Share::block, Blocks::uneven},
    {"alltoall", Share::exchange, Share::exchange},
    {"alltoallv", Share::exchange, Share::exchange, Blocks::uneven},
    {"alltoallw", Share::exchange, Share::exchange, Blocks::uneven},
    {"scan", Share::all, Share::prefix},
    {"exscan", Share::all, Share::prefix},
    {"pingpong", Share::root, Share::all},
}};

constexpr const Pattern& pattern(Kind kind) { return patterns.at(static_cast<std::size_t>(kind)); }

struct Plan {
  Kind kind = Kind::allreduce;
  hw::ElementType type = hw::ElementType::float64;
  hw::Operator op = hw::Operator::sum;
  std::uint64_t least_size = 8, most_size = 4 << 20;
  unsigned factor = 2;      // between one size and the next
  unsigned iterations = 0;  // 0 chooses by size
  int warm_ups = -1;        // at full size; -1 is one short call
  unsigned communicators = 1;
  bool overlap = false;
  bool shows_spread = false;          // of the calls, beside their mean
  std::int64_t skew_nanoseconds = 0;  // the most by which a rank is late
  std::uint64_t seed = 1;
  bool crowded = false;  // other traffic runs all the time, so idle time is costly to simulate

  // The ranks of the world that make up one communicator, in its order.
  [[nodiscard]] std::vector<unsigned> members(unsigned communicator, unsigned ranks) const;

  // From the least, without those that round to the same vector.
  [[nodiscard]] std::vector<std::uint64_t> sizes(unsigned ranks) const;
};

// Simulated seconds, one for each timed call.
struct Samples {
  std::vector<double> values;

  [[nodiscard]] double mean() const;

  // The least value that at least `percent` of the values do not exceed.
  [[nodiscard]] double percentile(unsigned percent) const;
};

struct Timing {
  Samples whole;       // from the common start to the last member's finish
  Samples after_last;  // the same from the last member's arrival
  Samples start_call;  // inside the call that starts a non-blocking form, on the slowest member
  std::string path, algorithm, reason;
};

// Of one communicator at one size.
struct Measurement {
  std::uint64_t size = 0;
  unsigned communicator = 0;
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
