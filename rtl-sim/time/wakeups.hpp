// Makes sleeping ranks look at their slots, with one system call for all that share a futex.
#pragma once

#include <vector>

#include "driver/abi/channel.hpp"

namespace weir::sim {

class Wakeups {
 public:
  explicit Wakeups(abi::Header& header) : header_(header) {}

  void add(Rank rank);
  void send();

 private:
  abi::Header& header_;
  std::array<std::uint32_t, max_ranks / abi::ranks_a_futex> sleepers_{};
  std::vector<Rank> futexes_;  // those with sleepers to wake
};

}  // namespace weir::sim
