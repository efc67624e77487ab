#include "congestion/maxmin.hpp"

#include <algorithm>

#include "driver/abi/random.hpp"

namespace weir::congestion {
namespace {

class MaxMin final : public Scheme {
 public:
  explicit MaxMin(const Setting& setting)
      : setting_(setting),
        link_({setting.link, capacity_within(setting.keys.headroom)}),
        random_(setting.seed) {}

  std::unique_ptr<Pace> open(Cycle now, Start start) override {
    return make_maxmin_flow(setting_, link_, now, start, random_.fraction());
  }

  // An equal share makes a short message wait for as long as the long ones beside it. So one that fits a
  // router buffer may run ahead, and pays afterwards. A receiver lends one buffer at most, and gets it back
  // at a quarter of the link rate, so an incast cannot.
  Start invite(Cycle now, std::uint64_t bytes, std::uint64_t awaited) override {
    constexpr Cycle cycles_a_flit = 4;
    const auto flits = [&](std::uint64_t length) { return static_cast<Cycle>(length / setting_.flit_bytes); };
    const bool is_clear = flits(awaited) < setting_.round_trip + setting_.packet_flits;
    const auto most_lent = static_cast<Cycle>(setting_.keys.run_ahead * setting_.buffer_flits);
    if (flits(bytes) > most_lent) return {is_clear};
    lent_until_ = std::max(lent_until_, now);
    const Cycle advance =
        std::min(flits(bytes) + setting_.packet_flits, most_lent - (lent_until_ - now) / cycles_a_flit);
    lent_until_ += advance * cycles_a_flit;
    return {is_clear, static_cast<unsigned>(std::max<Cycle>(advance, 0))};
  }

  std::unique_ptr<TreePace> open_tree() override { return make_maxmin_tree(setting_, link_); }
  void sent_unpaced(Cycle now, unsigned flits) override { link_.meter(now, flits); }

 private:
  Setting setting_;
  FairShare link_;
  Random random_;
  Cycle lent_until_ = 0;
};

}  // namespace

std::unique_ptr<Scheme> make_maxmin(const Setting& setting) { return std::make_unique<MaxMin>(setting); }

}  // namespace weir::congestion
