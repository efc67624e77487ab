// Pictures of a network, as SVG.
#pragma once

#include "cli/report/profile.hpp"

namespace weir::report {

struct Map {
  const manager::Network& network;
  std::string description;

  // Links are coloured by their use, up to `most_use`. With no links it shows only the wiring.
  [[nodiscard]] std::string with_load(const std::string& title, const std::vector<Link>& links,
                                      double most_use, double width) const;

  [[nodiscard]] std::string with_tree(const Tree& tree, double width) const;
};

}  // namespace weir::report
