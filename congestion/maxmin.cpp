#include "congestion/maxmin.hpp"

#include "congestion/tune.hpp"
#include <algorithm>
#include "rtl-sim/traffic/random.hpp"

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

  Start invite(Cycle now, std::uint64_t bytes, std::uint64_t awaited) override {
    Start start{awaited / setting_.flit_bytes < static_cast<std::uint64_t>(setting_.round_trip) + setting_.packet_flits};
    if (bytes > TUNE(SHORT, 131072)) return start;
    const Cycle budget = setting_.buffer_flits * TUNE(BUD, 1), refill = TUNE(REFILL, 4);
    lent_until_ = std::max(lent_until_, now);
    start.advance = std::min<Cycle>({Cycle(bytes / setting_.flit_bytes + setting_.packet_flits), Cycle(TUNE(K, 4096)), budget - (lent_until_ - now) / refill});
    lent_until_ += start.advance * refill;
    return start;
  }

  std::unique_ptr<TreePace> open_tree() override { return make_maxmin_tree(setting_, link_); }
  void sent_unpaced(Cycle now, unsigned flits) override { link_.meter(now, flits); }

 private:
  Setting setting_;
  FairShare link_;
  Cycle lent_until_ = 0;
  traffic::Random random_;
};

}  // namespace

std::unique_ptr<Scheme> make_maxmin(const Setting& setting) { return std::make_unique<MaxMin>(setting); }

}  // namespace weir::congestion
