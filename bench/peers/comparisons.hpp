// The subcommands. Each prints a table, and has a list of the cases that --case can pick.
#pragma once

#include "bench/peers/workbench.hpp"

namespace weir::speed {

Words booksim_cases();
void compare_with_booksim(const Workbench& bench, const std::string& booksim);

void compare_with_htsim(const Workbench& bench, const std::string& htsim_roce);

Words simgrid_cases();
void compare_with_simgrid(const Workbench& bench, const std::string& smpicc, const std::string& smpirun);

Words scale_cases();
void measure_scale(const Workbench& bench);

Words interface_cases();
void measure_interfaces(const Workbench& bench);

template <class Cases>
Words names_of(const Cases& cases) {
  Words names;
  for (const auto& each : cases) names.emplace_back(each.name);
  return names;
}

}  // namespace weir::speed
