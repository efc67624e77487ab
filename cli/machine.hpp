// The simulated machine that the options describe.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/run_options.hpp"

namespace weir::cli {

using Json = nlohmann::ordered_json;

struct Machine {
  explicit Machine(const MachineOptions& options);

  // "64 ranks; fat tree, 2 levels, 12 switches; 100 Gb/s links".
  [[nodiscard]] std::string description() const;

  // The members "platform" and "network" of every document that Weir writes.
  [[nodiscard]] Json json() const;

  Platform platform;
  manager::Network network;
};

// Indented, and valid even if a file's name or an argument is not UTF-8.
std::string json_text(const Json& document);

}  // namespace weir::cli
