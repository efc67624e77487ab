// What the runs of a comparison came to, for people and for programs.
#pragma once

#include <nlohmann/json.hpp>

#include "cli/machine.hpp"

namespace weir::cli {

struct Comparison {
  // How measured compute is kept from passing for a gain.
  enum class Method : std::uint8_t { no_compute, replay, repeats };

  struct Mode {
    std::string name;
    std::vector<double> seconds;  // of each run
    Json summary;                 // of the first
  };

  const RunOptions& options;
  const Machine& machine;
  std::vector<Mode> modes;  // the first is the baseline
  Method method;
  std::string why_repeated;
  int exit_status = 0;
  std::string cause;  // why it ended early

  [[nodiscard]] Json json() const;
};

// Of a complete comparison's JSON.
std::string comparison_table(const Json& comparison, const Machine& machine);

}  // namespace weir::cli
