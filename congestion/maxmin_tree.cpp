// A tree's offers ride in its segments. The lowest on the way up becomes the tree's rate at the root, and
// comes down in every result. The lowest on the way down differs by member, so each sends it up in its next
// segment.
#include "congestion/maxmin.hpp"
#include "congestion/pacer.hpp"

namespace weir::congestion {
namespace {

class MaxMinTree final : public TreePace {
 public:
  MaxMinTree(const Setting& setting, FairShare& link) : setting_(setting), link_(link) {}

  void begin(Cycle now) override {
    pacer_.advance(now, 0);
    if (now - hw::rate_period < heard_at_) return;
    bid_ = {};
    echo_ = hw::no_limit;
    pacer_.set_rate(std::max<std::int64_t>(link_.newcomers_share(now), least_rate));
  }

  [[nodiscard]] Cycle due() const override { return pacer_.paid_at(); }

  void send(Cycle now, unsigned flits, bool has_payload, hw::SegmentHeader& header) override {
    pacer_.advance(now, most_credit());
    pacer_.charge(debt_of(flits));
    header.offer = echo_;
    header.claim.bid = bid_;
    link_.pass(now, header, has_payload);
    // A switch takes equal segments together, so members with all of a link name none.
    if (const std::uint16_t all = capacity_within(setting_.keys.headroom);
        header.offer.rate >= all - all / 256)
      header.offer = {.link = 0, .rate = all};
  }

  void hear(Cycle now, const hw::SegmentHeader& result) override {
    heard_at_ = now;
    bid_ = result.claim.bid;
    echo_ = result.offer;
    pacer_.advance(now, most_credit());
    pacer_.set_rate(std::max<std::int64_t>(std::min(bid_.rate, echo_.rate), least_rate));
  }

  [[nodiscard]] double rate() const override { return pacer_.share(); }

 private:
  [[nodiscard]] std::int64_t most_credit() const { return debt_of(4 * setting_.packet_flits); }

  const Setting& setting_;
  FairShare& link_;
  Pacer pacer_{0, least_rate};
  hw::Bid bid_{}, echo_ = hw::no_limit;
  Cycle heard_at_ = -hw::rate_period;
};

}  // namespace

std::unique_ptr<TreePace> make_maxmin_tree(const Setting& setting, FairShare& link) {
  return std::make_unique<MaxMinTree>(setting, link);
}

}  // namespace weir::congestion
