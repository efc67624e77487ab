// Who sends to whom in a point-to-point pattern. No rank sends to itself.
#pragma once

#include "driver/abi/random.hpp"
#include "rtl-sim/platform/platform.hpp"
#include "rtl-sim/traffic/workload.hpp"

namespace weir::traffic {

class Destinations {
 public:
  // There are at least two ranks.
  Destinations(Pairing pairing, const Platform& platform, Rank ranks, Random random);

  // All ranks from this one on send.
  [[nodiscard]] Rank first_sender() const { return first_sender_; }
  [[nodiscard]] Rank senders() const { return ranks_ - first_sender_; }

  Rank draw(Rank source, Random& random) const {
    if (!fixed_.empty()) return fixed_[source];
    const Rank other = random.below(ranks_ - 1);
    return other < source ? other : other + 1;
  }

 private:
  Rank ranks_, first_sender_;
  std::vector<Rank> fixed_;  // by source; empty if each message draws its own
};

}  // namespace weir::traffic
