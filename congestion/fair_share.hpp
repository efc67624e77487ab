// One link's max-min fair share: the cycle-exact twin of weir_fair_rate.sv. A NIC has one for its own link.
#pragma once

#include <array>
#include <vector>

#include "congestion/marks.hpp"
#include "hw/configuration.hpp"

namespace weir::congestion {

// Calls come in the order in which packets leave, each with the cycle of its header on the link.
class FairShare {
 public:
  FairShare() = default;
  explicit FairShare(const hw::CapacityRow& row) : name_(row.link), capacity_(row.rate) {}

  // For each packet that no rate covers.
  void meter(Cycle now, unsigned flits) {
    if (now > period_start_ && now + flits <= period_start_ + hw::rate_period) {
      metered_[0] += flits;
    } else {
      meter_across_periods(now, flits);
    }
  }

  void pass(Cycle now, hw::RateHeader& header);
  void pass(Cycle now, hw::SegmentHeader& header, bool has_payload);

  // An equal share for one more flow.
  [[nodiscard]] std::uint16_t newcomers_share(Cycle now);

 private:
  struct Use {
    bool counted = false, shares = false;
    std::uint16_t rate = 0;
  };

  struct Step {
    Cycle seen_from;
    Use earlier, later;
  };

  struct Tree {
    std::uint16_t entry;
    Use use;
  };

  void meter_across_periods(Cycle now, unsigned flits);
  [[nodiscard]] std::int64_t available(Cycle now) const;
  [[nodiscard]] Use use_of(const hw::Claim& claim) const;
  void settle(Cycle now);
  void lower(Cycle now, Use earlier, bool is_tree, hw::Bid& offer);
  void replace(Cycle now, Use earlier, Use later);

  Cycle period_start_ = 0;
  std::array<std::uint16_t, 3> metered_{};  // flits in that period, and in the two before
  std::uint16_t name_ = 0, capacity_ = 0;
  std::uint16_t sharers_ = 0, crowd_ = 0;
  std::uint32_t elsewhere_ = 0;
  std::vector<Step> steps_;  // still in the RTL's pipeline
  std::vector<Tree> trees_;
};

// The capacity that leaves this share of a link to no flow.
std::uint16_t capacity_within(double headroom);

}  // namespace weir::congestion
