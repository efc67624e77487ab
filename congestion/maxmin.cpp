#include "congestion/maxmin.hpp"

#include "rtl-sim/traffic/random.hpp"

namespace weir::congestion {
namespace {

class MaxMin final : public Scheme {
 public:
  explicit MaxMin(const Setting& setting)
      : setting_(setting),
        link_({setting.link, capacity_within(setting.keys.headroom)}),
        random_(setting.seed) {}

  std::unique_ptr<Pace> open(Cycle now, bool head_start) override {
    return make_maxmin_flow(setting_, link_, now, head_start, random_.fraction());
  }

  std::unique_ptr<TreePace> open_tree() override { return make_maxmin_tree(setting_, link_); }
  void sent_unpaced(Cycle now, unsigned flits) override { link_.meter(now, flits); }

 private:
  Setting setting_;
  FairShare link_;
  traffic::Random random_;
};

}  // namespace

std::unique_ptr<Scheme> make_maxmin(const Setting& setting) { return std::make_unique<MaxMin>(setting); }

}  // namespace weir::congestion
