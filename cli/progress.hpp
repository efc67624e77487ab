// Shows how far a long run has come, if stderr is a terminal.
#pragma once

#include <chrono>

#include "driver/abi/units.hpp"

namespace weir::cli {

// The ranks write to the same terminal whenever they like, so this keeps its last row out of the scrolling
// region and draws only there.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(Picoseconds simulated);

 private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  unsigned row_ = 0;  // that is reserved, or 0
};

}  // namespace weir::cli
