// Something that ends a run that has started. The message is its cause, for the user.
#pragma once

#include <stdexcept>
#include <string>

#include "driver/abi/units.hpp"

namespace weir::sim {

class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  RunError(Rank rank, const std::string& deed)
      : std::runtime_error("rank " + std::to_string(rank) + " " + deed) {}
};

}  // namespace weir::sim
