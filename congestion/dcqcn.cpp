// DCQCN (Zhu et al., SIGCOMM 2015). Switches mark packets by queue length, the receiver reports each mark,
// and the source cuts its rate and then recovers on a timer. The HPCC paper found it much better with a
// window as well, so it may have one, for which every packet is acknowledged.
#include <cmath>

#include "congestion/baselines.hpp"
#include "congestion/pacer.hpp"
#include "driver/abi/random.hpp"

namespace weir::congestion {
namespace {

constexpr double gain = 1. / 256, least_share = 0.001;

class DcqcnFlow final : public Pace {
 public:
  DcqcnFlow(const Setting& setting, Cycle now)
      : setting_(setting), pacer_(now, hw::link_rate), last_active_(now) {}

  // It outlives its data by a period, as a connection's state would.
  [[nodiscard]] Cycle due(unsigned flits) const override {
    if (flits == 0) return last_active_ + hw::rate_period;
    return is_window_full() ? never : std::min(pacer_.paid_at(), increase_at_);
  }

  Turn take_turn(Cycle now, unsigned flits) override {
    if (flits == 0) return {.is_last = due(0) <= now};
    recover(now);
    if (pacer_.paid_at() > now) return {};
    pacer_.charge(debt_of(flits));
    in_flight_ += flits;
    last_active_ = now;
    return {Turn::Kind::data};
  }

  void hear(Cycle now, const Signal& answer) override {
    in_flight_ -= answer.header.offer.rate;
    if (answer.congestion == 0) return;
    recover(now);
    weigh_mark(now);
    if (now < cut_from_) return;
    cut_from_ = now + cycles(setting_.keys.dcqcn_cut_interval);
    increase_at_ = now + cycles(setting_.keys.dcqcn_timer);
    increases_ = 0;
    target_ = share_;
    set_share(std::max(share_ * (1 - alpha_ / 2), least_share));
  }

  [[nodiscard]] double rate() const override { return share_; }

 private:
  [[nodiscard]] Cycle cycles(Picoseconds time) const { return std::max<Cycle>(time / setting_.cycle, 1); }

  [[nodiscard]] bool is_window_full() const {
    const double window =
        setting_.keys.dcqcn_window * static_cast<double>(setting_.round_trip + setting_.packet_flits);
    return window != 0 && static_cast<double>(in_flight_) >= window;
  }

  void set_share(double share) {
    share_ = share;
    pacer_.set_rate(std::llround(share * hw::link_rate));
  }

  // Alpha is the moving share of the timer's intervals in which a mark came. It starts at 1 with the first.
  void weigh_mark(Cycle now) {
    const Cycle interval = now / cycles(setting_.keys.dcqcn_timer);
    if (!marked_in_) marked_in_ = interval;
    if (interval == *marked_in_) return;
    double decay = 1 - gain;
    for (Cycle quiet = interval - *marked_in_; quiet != 0; quiet /= 2, decay *= decay) {
      if (quiet % 2 == 1) alpha_ *= decay;
    }
    alpha_ += gain;
    marked_in_ = interval;
  }

  // One step of fast recovery, one additive, and then hyper increases.
  void recover(Cycle now) {
    const std::int64_t most_credit = debt_of(setting_.packet_flits);
    while (increase_at_ <= now) {
      pacer_.advance(increase_at_, most_credit);
      if (++increases_ > 1)
        target_ = std::min(target_ + setting_.keys.dcqcn_increase * (increases_ == 2 ? 1 : 10), 1.);
      set_share((share_ + target_) / 2);
      increase_at_ += cycles(setting_.keys.dcqcn_timer);
    }
    pacer_.advance(now, most_credit);
  }

  const Setting& setting_;
  Pacer pacer_;
  double share_ = 1, target_ = 1, alpha_ = 1;
  std::uint64_t increases_ = 0, in_flight_ = 0;
  std::optional<Cycle> marked_in_;
  Cycle last_active_, cut_from_ = 0, increase_at_ = never;
};

class Dcqcn final : public Scheme {
 public:
  explicit Dcqcn(const Setting& setting) : setting_(setting), random_(setting.seed) {}

  std::unique_ptr<Pace> open(Cycle now, Start /*start*/) override {
    return std::make_unique<DcqcnFlow>(setting_, now);
  }

  // A packet carries the chance that any switch has marked it, so one draw here stands for all of theirs.
  std::optional<Signal> acknowledge(const Marks& marks, unsigned flits) override {
    const bool is_marked = random_.fraction() <= marks.congestion;
    if (!is_marked && setting_.keys.dcqcn_window == 0) return std::nullopt;
    return acknowledgement(flits, is_marked ? 1 : 0);
  }

 private:
  Setting setting_;
  Random random_;
};

class DcqcnMarker final : public Marker {
 public:
  explicit DcqcnMarker(const Setting& setting)
      : from_(setting.keys.dcqcn_kmin * setting.buffer_flits),
        all_from_(setting.keys.dcqcn_kmax * setting.buffer_flits),
        steepest_(setting.keys.dcqcn_pmax) {}

  void mark(Cycle /*now*/, unsigned /*flits*/, std::uint64_t waiting, Marks& marks) override {
    const auto queue = static_cast<double>(waiting);
    if (queue <= from_) return;
    const double chance = queue >= all_from_ ? 1 : steepest_ * (queue - from_) / (all_from_ - from_);
    marks.congestion = static_cast<float>(1 - (1 - chance) * (1 - marks.congestion));
  }

 private:
  double from_, all_from_, steepest_;
};

}  // namespace

std::unique_ptr<Scheme> make_dcqcn(const Setting& setting) { return std::make_unique<Dcqcn>(setting); }

std::unique_ptr<Marker> make_dcqcn_marker(const Setting& setting) {
  return std::make_unique<DcqcnMarker>(setting);
}

}  // namespace weir::congestion
