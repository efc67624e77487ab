#include "congestion/fair_share.hpp"

#include <algorithm>
#include <cmath>

namespace weir::congestion {
namespace {

// The RTL's pipeline, in cycles.
constexpr Cycle claim_to_offer = 4;
constexpr Cycle tick_to_offer = 4;

constexpr std::int64_t flit_rate = 17, least_available = 4096, tolerance = 15;
constexpr unsigned most_counted = 4095, tree_rate_mask = 0xfff8, coarse_mask = 0xffc0;
constexpr std::uint32_t elsewhere_mask = (1U << 23) - 1, count_mask = (1U << 13) - 1;

std::int64_t divided(std::int64_t rate, unsigned count) {
  return rate * (count < 2 ? 0xffff : hw::link_rate / std::min(count, most_counted)) >> 16;
}

}  // namespace

std::uint16_t capacity_within(double headroom) {
  return std::min(std::ceil((1 - headroom) * hw::link_rate / 64) * 64, hw::link_rate - 64.);
}

void FairShare::meter_across_periods(Cycle now, unsigned flits) {
  for (const Cycle end = now + flits; now < end;) {
    for (int shifts = 0; shifts < 3 && now >= period_start_ + hw::rate_period; ++shifts) {
      metered_ = {0, metered_[0], metered_[1]};
      period_start_ += hw::rate_period;
    }
    period_start_ = now - now % hw::rate_period;
    const Cycle until = std::min(end, period_start_ + hw::rate_period);
    metered_[0] += until - std::max(now, period_start_ + 1);
    now = until;
  }
}

std::int64_t FairShare::available(Cycle now) const {
  const Cycle last_ended = now < tick_to_offer ? -1 : (now - tick_to_offer) / hw::rate_period - 1;
  const Cycle age = period_start_ / hw::rate_period - last_ended;
  return std::max((capacity_ & coarse_mask) - (flit_rate * (age < 0 ? 0 : metered_.at(age)) & coarse_mask),
                  least_available);
}

FairShare::Use FairShare::use_of(const hw::Claim& claim) const {
  if (!claim.counted) return {};
  return claim.bid.link == name_ ? Use{true, true, 0} : Use{true, false, claim.bid.rate};
}

void FairShare::settle(Cycle now) {
  std::erase_if(steps_, [&](const Step& step) {
    if (step.seen_from > now) return false;
    elsewhere_ = (elsewhere_ + step.later.rate - step.earlier.rate) & elsewhere_mask;
    sharers_ =
        (sharers_ + static_cast<int>(step.later.shares) - static_cast<int>(step.earlier.shares)) & count_mask;
    crowd_ =
        (crowd_ + static_cast<int>(step.later.counted) - static_cast<int>(step.earlier.counted)) & count_mask;
    return true;
  });
}

std::uint16_t FairShare::newcomers_share(Cycle now) {
  settle(now);
  return divided(available(now), crowd_ + 1);
}

void FairShare::lower(Cycle now, Use earlier, bool is_tree, hw::Bid& offer) {
  settle(now);
  std::int64_t rate = divided(available(now), crowd_);
  if (earlier.counted) {
    std::int64_t spare = ((available(now) - elsewhere_ + hw::link_rate) & elsewhere_mask) - hw::link_rate;
    if (spare >= hw::link_rate) spare = -hw::link_rate;
    const bool is_just_full = sharers_ == 0 && spare >= -tolerance - 1 && spare <= tolerance;
    const std::int64_t level = is_just_full ? tolerance : divided(spare, sharers_),
                       sum = level + earlier.rate;
    if (is_tree && sharers_ == 0 && level >= 0) return;
    rate = std::max(rate, earlier.shares || sharers_ == 0 ? sum : sum >> 1);
  }
  if (rate < offer.rate) offer = {name_, static_cast<std::uint16_t>(rate)};
}

void FairShare::replace(Cycle now, Use earlier, Use later) {
  if (earlier.counted || later.counted) steps_.push_back({now + claim_to_offer, earlier, later});
}

void FairShare::pass(Cycle now, hw::RateHeader& header) {
  if (header.is_answer) return;
  const Use earlier = use_of(header.earlier);
  lower(now, earlier, false, header.offer);
  replace(now, earlier, use_of(header.later));
}

// The RTL keeps a tree's claim with its window. The entry names it as well, for it ends before the lease
// does.
void FairShare::pass(Cycle now, hw::SegmentHeader& header, bool has_payload) {
  if (!header.slot.windowed) return;
  auto tree = std::ranges::find(trees_, header.slot.entry, &Tree::entry);
  const Use earlier = tree == trees_.end() ? Use{} : tree->use;
  Use later = has_payload ? use_of(header.claim) : Use{};
  later.rate &= tree_rate_mask;
  if (has_payload) lower(now, earlier, true, header.offer);
  replace(now, earlier, later);
  if (tree != trees_.end()) trees_.erase(tree);
  if (later.counted) trees_.push_back({header.slot.entry, later});
}

}  // namespace weir::congestion
