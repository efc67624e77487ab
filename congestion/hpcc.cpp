// HPCC (Li et al., SIGCOMM 2019). Every packet is acknowledged with the load of the busiest link on its way,
// and the source scales its window to bring that to a target. As in HPCC-PINT (Ben Basat et al., SIGCOMM
// 2020) the switch averages the load, so telemetry fits the header and costs no bytes; here it is not even
// rounded.
#include <cmath>

#include "congestion/baselines.hpp"
#include "congestion/pacer.hpp"

namespace weir::congestion {
namespace {

constexpr unsigned most_stages = 5;
constexpr double least_share = 0.001;

// HPCC's T, in cycles, and so also the window that fills a link, in flits.
double base_time(const Setting& setting) {
  return setting.keys.hpcc_round_trips * static_cast<double>(setting.round_trip + setting.packet_flits);
}

class HpccFlow final : public Pace {
 public:
  HpccFlow(const Setting& setting, Cycle now)
      : setting_(setting), pacer_(now, hw::link_rate), last_active_(now) {}

  // It outlives its data by a period, as a connection's state would.
  [[nodiscard]] Cycle due(unsigned flits) const override {
    if (flits == 0) return sent_ == acknowledged_ ? last_active_ + hw::rate_period : never;
    return static_cast<double>(sent_ - acknowledged_) < share_ * base_time(setting_) ? pacer_.paid_at()
                                                                                     : never;
  }

  Turn take_turn(Cycle now, unsigned flits) override {
    if (due(flits) > now) return {};
    if (flits == 0) return {.is_last = true};
    pacer_.advance(now, debt_of(setting_.packet_flits));
    pacer_.charge(debt_of(flits));
    sent_ += flits;
    return {Turn::Kind::data};
  }

  // Each acknowledgement scales the same reference window, which moves once a round trip.
  void hear(Cycle now, const Signal& answer) override {
    last_active_ = now;
    acknowledged_ += answer.header.offer.rate;
    const double load = answer.congestion / setting_.keys.hpcc_utilisation;
    const double increase = setting_.keys.hpcc_increase / (base_time(setting_) * setting_.flit_bytes);
    const bool scales = load >= 1 || stage_ >= most_stages;
    share_ = std::clamp((scales ? reference_ / load : reference_) + increase, least_share, 1.);
    pacer_.advance(now, debt_of(setting_.packet_flits));
    pacer_.set_rate(std::llround(share_ * hw::link_rate));
    if (acknowledged_ <= round_ends_at_) return;
    round_ends_at_ = sent_;
    reference_ = share_;
    stage_ = scales ? 0 : stage_ + 1;
  }

  [[nodiscard]] double rate() const override { return share_; }

 private:
  const Setting& setting_;
  Pacer pacer_;
  double share_ = 1, reference_ = 1;  // windows, over the one that fills a link
  unsigned stage_ = 0;
  std::uint64_t sent_ = 0, acknowledged_ = 0, round_ends_at_ = 0;  // flits
  Cycle last_active_;
};

class Hpcc final : public Scheme {
 public:
  explicit Hpcc(const Setting& setting) : setting_(setting) {}

  std::unique_ptr<Pace> open(Cycle now, Start /*start*/) override {
    return std::make_unique<HpccFlow>(setting_, now);
  }

  std::optional<Signal> acknowledge(const Marks& marks, unsigned flits) override {
    return acknowledgement(flits, marks.congestion);
  }

 private:
  Setting setting_;
};

class HpccMarker final : public Marker {
 public:
  explicit HpccMarker(const Setting& setting) : base_time_(base_time(setting)) {}

  // Only the part of a queue that two packets in a row have seen counts, as in HPCC's own filter.
  void mark(Cycle now, unsigned flits, std::uint64_t waiting, Marks& marks) override {
    const auto since = static_cast<double>(now + flits - std::exchange(last_end_, now + flits));
    const auto queue = static_cast<double>(std::min(waiting, std::exchange(last_waiting_, waiting)));
    const double weight = std::min(since / base_time_, 1.);
    load_ += weight * (queue / base_time_ + flits / since - load_);
    marks.congestion = std::max(marks.congestion, static_cast<float>(load_));
  }

 private:
  double base_time_, load_ = 0;
  Cycle last_end_ = 0;
  std::uint64_t last_waiting_ = 0;
};

}  // namespace

std::unique_ptr<Scheme> make_hpcc(const Setting& setting) { return std::make_unique<Hpcc>(setting); }

std::unique_ptr<Marker> make_hpcc_marker(const Setting& setting) {
  return std::make_unique<HpccMarker>(setting);
}

}  // namespace weir::congestion
