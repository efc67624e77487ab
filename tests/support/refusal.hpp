// For tests of what bad input is told.
#pragma once

#include <stdexcept>
#include <string>

namespace weir::test {

// The message with which `attempt` is refused, or "accepted".
template <class Attempt>
std::string refusal(Attempt attempt) {
  try {
    attempt();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace weir::test
