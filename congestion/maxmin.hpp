// Max-min fair rates for flows and trees, in the style of ACCurate (Giannopoulos et al., NOCS 2018).
#pragma once

#include "congestion/fair_share.hpp"
#include "congestion/scheme.hpp"

namespace weir::congestion {

// Nothing is offered less, so nothing is ever stuck.
inline constexpr std::int64_t least_rate = 4;

std::unique_ptr<Scheme> make_maxmin(const Setting& setting);

// `link` is the NIC's own. It and the setting must outlive the pace.
std::unique_ptr<Pace> make_maxmin_flow(const Setting& setting, FairShare& link, Cycle now, Start start,
                                       double phase);
std::unique_ptr<TreePace> make_maxmin_tree(const Setting& setting, FairShare& link);

}  // namespace weir::congestion
