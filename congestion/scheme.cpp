#include "congestion/baselines.hpp"
#include "congestion/maxmin.hpp"

namespace weir::congestion {

std::unique_ptr<Scheme> make_scheme(const Setting& setting) {
  if (setting.keys.scheme == SchemeKind::maxmin) return make_maxmin(setting);
  if (setting.keys.scheme == SchemeKind::dcqcn) return make_dcqcn(setting);
  if (setting.keys.scheme == SchemeKind::hpcc) return make_hpcc(setting);
  return std::make_unique<Scheme>();
}

std::unique_ptr<Marker> make_marker(const Setting& setting) {
  if (setting.keys.scheme == SchemeKind::dcqcn) return make_dcqcn_marker(setting);
  if (setting.keys.scheme == SchemeKind::hpcc) return make_hpcc_marker(setting);
  return nullptr;
}

}  // namespace weir::congestion
