// A flow asks its path for a rate with one rate packet at a time, which also tells the links what it now
// claims. The packets travel with the data, so none is lost or overtaken, and a late answer means a queue.
#include <cmath>

#include "congestion/maxmin.hpp"
#include "congestion/pacer.hpp"

namespace weir::congestion {
namespace {

// The time that a flow may make up for, after it waited for its turn on the link.
constexpr Cycle catch_up = 512;

// What a rate packet costs a switch's output.
constexpr unsigned question_flits = 2;

class MaxMinFlow final : public Pace {
 public:
  MaxMinFlow(const Setting& setting, FairShare& link, Cycle now, Start start, double phase)
      : setting_(setting),
        link_(link),
        pacer_(now, start.is_clear ? link.newcomers_share(now) : 0),
        phase_(static_cast<std::int64_t>(phase * 256)),
        advance_(debt_of(start.advance)),
        ask_at_(now),
        heard_at_(now) {}

  [[nodiscard]] Cycle due(unsigned flits) const override { return std::min(ask_at_, next_at(flits)); }

  Turn take_turn(Cycle now, unsigned flits) override {
    const bool goes_on = next_at(flits) <= now;
    pacer_.advance(now, most_credit(flits));
    if (goes_on && flits == 0) return {Turn::Kind::signal, announce(now, {}), true};
    if (ask_at_ <= now) return {Turn::Kind::signal, ask(now)};
    if (!goes_on) return {};
    pacer_.charge(debt_of(flits));
    if (is_hurried()) sent_ += debt_of(flits);
    return {Turn::Kind::data};
  }

  void hear(Cycle now, const Signal& answer) override {
    const hw::Bid offer = answer.header.offer;
    // A first offer counts neither this flow nor those that start with it.
    const std::int64_t before = pacer_.rate();
    const std::int64_t after = std::max<std::int64_t>(before == 0 ? offer.rate / 4 : offer.rate, least_rate);
    pacer_.advance(now,
                   now > late_from_ ? deposit(setting_.packet_flits) : most_credit(setting_.packet_flits));
    pacer_.set_rate(after);
    // The cut may have come just after the last answer. What the flow sent too much since then waits in a
    // queue, so it now leaves that much room.
    if (after < before) pacer_.charge((before - after) * (std::min(now, late_from_) - heard_at_));
    heard_at_ = now;
    quickest_answer_ = std::min(quickest_answer_, now - asked_at_);
    late_from_ = never;
    plan_question(now, std::abs(after - before), std::max(after, before), offer.link != bid_.link);
    bid_ = offer;
  }

  [[nodiscard]] bool is_hurried() const override { return sent_ < advance_; }
  [[nodiscard]] double rate() const override { return pacer_.share(); }

 private:
  // Flows that start together must not send together, so each pays a random part of a packet beforehand.
  [[nodiscard]] std::int64_t deposit(unsigned flits) const {
    return flits * phase_ * (hw::link_rate - pacer_.rate()) / 256;
  }

  [[nodiscard]] std::int64_t most_credit(unsigned flits) const {
    return deposit(flits) + pacer_.rate() * catch_up;
  }

  // Of its next packet. With none, of its end: it holds its share until all that it sent is paid for.
  [[nodiscard]] Cycle next_at(unsigned flits) const {
    if (!claim_.counted) return never;
    if (flits == 0) return is_answered_ ? pacer_.paid_at() : never;
    const Cycle paid_at = pacer_.paid_at(deposit(flits) - advance_);
    return paid_at > late_from_ ? never : paid_at;
  }

  Signal announce(Cycle now, const hw::Claim& claim) {
    Signal signal{{.offer = hw::no_limit, .later = claim, .earlier = std::exchange(claim_, claim)}};
    link_.pass(now, signal.header);
    return signal;
  }

  // A question is the flow's own cost, and its answer goes in the headroom. Metering them would shake the
  // rates.
  Signal ask(Cycle now) {
    pacer_.charge(debt_of(question_flits));
    ask_at_ = never;
    asked_at_ = now;
    // The flow stops while its answer is later than a full buffer, and the chance queue of as many flows as
    // its rate suggests, would make it.
    const double packets = is_answered_ ? 32 + 2 * std::sqrt(1 / pacer_.share()) : 1;
    late_from_ = now + std::max(setting_.round_trip, is_answered_ ? quickest_answer_ : 0) +
                 static_cast<Cycle>(packets * setting_.packet_flits);
    return announce(now, {bid_, true});
  }

  [[nodiscard]] Cycle time_for(unsigned flits) const { return debt_of(flits) / pacer_.rate(); }

  // Once a period, but at least once in 512 flits, so that a fast flow soon makes room, and at most once in
  // 192, so that control takes about 1% of a link however many flows it has.
  [[nodiscard]] Cycle steady_gap() const {
    return std::min(std::clamp(hw::rate_period, time_for(192), time_for(512)), 16 * hw::rate_period);
  }

  // Other flows learn of a change only when this one has claimed it, and then they change too. So it asks
  // again the sooner the more has changed.
  void plan_question(Cycle now, std::int64_t change, std::int64_t rate, bool has_moved) {
    const Cycle shortest = time_for(8);
    if (!std::exchange(is_answered_, true)) {
      gap_ = 0;
    } else if (change * 8 > rate) {
      gap_ = shortest;
    } else if (change * 128 > rate || has_moved) {
      gap_ = std::clamp(2 * gap_, shortest, 4 * shortest);
    } else {
      gap_ = 4 * std::max({gap_, now - asked_at_, shortest});
    }
    gap_ = std::min(gap_, steady_gap());
    ask_at_ = std::max(now, asked_at_ + gap_);
  }

  const Setting& setting_;
  FairShare& link_;
  Pacer pacer_;
  std::int64_t phase_;  // in 256ths
  std::int64_t advance_, sent_ = 0;

  hw::Bid bid_{};      // the last answer
  hw::Claim claim_{};  // what the links know
  bool is_answered_ = false;
  Cycle ask_at_, asked_at_ = 0, heard_at_, late_from_ = never, gap_ = 0;
  Cycle quickest_answer_ = never;  // its route may be longer than any that the network sampled
};

}  // namespace

std::unique_ptr<Pace> make_maxmin_flow(const Setting& setting, FairShare& link, Cycle now, Start start,
                                       double phase) {
  return std::make_unique<MaxMinFlow>(setting, link, now, start, phase);
}

}  // namespace weir::congestion
