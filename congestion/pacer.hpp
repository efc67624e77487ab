// Spaces packets to a rate that may change at any time: each packet is a debt, which time pays off.
#pragma once

#include <algorithm>
#include <utility>

#include "congestion/marks.hpp"
#include "hw/configuration.hpp"

namespace weir::congestion {

// Debts are in flits times hw::link_rate, so that a rate is what one cycle pays.
class Pacer {
 public:
  Pacer(Cycle now, std::int64_t rate) : rate_(rate), at_(now) {}

  [[nodiscard]] std::int64_t rate() const { return rate_; }
  [[nodiscard]] double share() const { return static_cast<double>(rate_) / hw::link_rate; }

  // When the debt is paid, and `deposit` on top of it.
  [[nodiscard]] Cycle paid_at(std::int64_t deposit = 0) const {
    const std::int64_t owed = debt_ + deposit;
    if (owed <= 0) return at_;
    return rate_ == 0 ? never : at_ + (owed + rate_ - 1) / rate_;
  }

  // Time in which a packet was due but could not leave is made up for, up to `most_credit`.
  void advance(Cycle now, std::int64_t most_credit) {
    debt_ = std::max(debt_ - rate_ * std::min<Cycle>(now - at_, 1LL << 40), -most_credit);
    at_ = now;
  }

  // These two apply from the last advance().
  void set_rate(std::int64_t rate) { rate_ = rate; }
  void charge(std::int64_t debt) { debt_ += debt; }

 private:
  std::int64_t rate_, debt_ = 0;
  Cycle at_;
};

constexpr std::int64_t debt_of(unsigned flits) { return std::int64_t{flits} * hw::link_rate; }

}  // namespace weir::congestion
