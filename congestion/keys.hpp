// The section `congestion` of a platform.
#pragma once

#include <array>
#include <string_view>

#include "driver/abi/units.hpp"

namespace weir::congestion {

enum class SchemeKind : std::uint8_t { maxmin, none, dcqcn, hpcc };
inline constexpr std::array<std::string_view, 4> scheme_names{"maxmin", "none", "dcqcn", "hpcc"};

struct Keys {
  SchemeKind scheme = SchemeKind::maxmin;
  double headroom = 0.02;
  double run_ahead = 1;  // of a router input's buffer

  double dcqcn_kmin = 0.1, dcqcn_kmax = 0.8;  // of a router input's buffer
  double dcqcn_pmax = 0.02;
  Picoseconds dcqcn_cut_interval = std::chrono::microseconds(4);
  Picoseconds dcqcn_timer = std::chrono::microseconds(55);  // between increases
  double dcqcn_increase = 0.005;                            // of the link rate
  double dcqcn_window = 0;                                  // in round trips; 0 is none

  double hpcc_utilisation = 1.25;
  double hpcc_round_trips = 1.5;
  unsigned hpcc_increase = 5;  // bytes
};

}  // namespace weir::congestion
