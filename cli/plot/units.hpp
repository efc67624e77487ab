// Values with their units, as a chart writes them.
#pragma once

#include <cstdint>
#include <string>

namespace weir::plot {

enum class Unit : std::uint8_t {
  none,
  bytes,             // "4 MiB"
  seconds,           // "1.5 µs"
  bytes_per_second,  // "12.5 GB/s"
  link_rate,         // given in bytes a second too, but shown as "100 Gb/s"
  share,             // 0.5 is "50%"
  factor,            // "2.5×"
};

// To `digits` significant digits, or to whole numbers.
std::string with_unit(double value, Unit unit, int digits = 3);

// The same with the prefix that suits `magnitude`, so that the ticks of an axis share one.
std::string with_unit_of(double magnitude, double value, Unit unit, int digits);

}  // namespace weir::plot
