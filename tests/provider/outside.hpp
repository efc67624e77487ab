// Clients of the provider that were not written for it.
#pragma once

#include <stdexcept>

#include "tests/support/command.hpp"

namespace weir::test {

// The folder of one, which is fetched and built at its first use.
inline std::string outside(const std::string& name) {
  const Result result = run({source("scripts/outside-fabric"), name}, {.timeout = std::chrono::seconds(900)});
  if (result.status != 0) throw std::runtime_error("cannot get " + name + ": " + result.err);
  return result.out.substr(0, result.out.find('\n'));
}

}  // namespace weir::test
