// What a run came to, for people and for programs.
#pragma once

#include <memory>

#include "cli/machine.hpp"

namespace weir::profile {
class Profiler;
}

namespace weir::cli {

struct Summary {
  const RunOptions& options;
  const Machine& machine;
  launch::Outcome outcome;
  double wall_seconds;
  std::shared_ptr<profile::Profiler> profiler;  // null without --out

  // The lines that end every run on stderr.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Json json() const;
};

}  // namespace weir::cli
