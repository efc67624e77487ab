// A GOAL schedule: the sends, receives and computations of each rank, and their order.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "driver/abi/units.hpp"

namespace weir::traffic {

struct Schedule {
  using Index = std::uint32_t;
  static constexpr Index none = std::numeric_limits<Index>::max();
  static constexpr int any = -1;

  enum class Kind : std::uint8_t { send, recv, calc };

  struct Operation {
    std::uint64_t amount = 0;  // bytes, or the nanoseconds of a calc
    std::int64_t tag = 0;
    std::int32_t peer = 0;
    Rank rank = 0;
    Index first_dependency = none;  // of those that wait for it
    std::uint32_t line = 0;
    std::uint32_t label = 0;  // where it starts in `labels`
    Kind kind = Kind::calc;
    std::uint8_t cpu = 0;
  };

  struct Dependency {
    Index waiter, next;
    bool on_start;  // irequires
  };

  // "ring.goal:12: rank 1, l2: recv 8b from 0 tag 5".
  [[nodiscard]] std::string describe(Index index) const;

  std::string path;
  Rank ranks = 0;
  std::vector<Operation> operations;  // in the order of the file
  std::vector<Dependency> dependencies;
  std::string labels{'\0'};  // each ends in a zero
  bool names_other_nics = false;
};

}  // namespace weir::traffic
