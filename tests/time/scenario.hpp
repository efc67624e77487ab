// Runs a scenario of rank/ under `weir run`, and reads what its ranks report.
#pragma once

#include <gmock/gmock.h>

#include "driver/abi/units.hpp"
#include "tests/support/command.hpp"

namespace weir::test {

using namespace std::chrono_literals;

struct Scenario {
  std::string name, argument;
  unsigned ranks = 1;
  std::string compute = "none";
  Arguments keys;       // each KEY=VALUE
  std::string wrapper;  // a shell command in which "$@" is the program
};

struct Played : Result {
  std::map<std::string, std::int64_t> reports;  // by "RANK.NAME"

  // Throws if it is missing.
  [[nodiscard]] std::int64_t operator[](const std::string& name) const;
  [[nodiscard]] std::string cause() const { return summary.at("cause"); }
};

Played read_reports(Result result);

Played play(const Scenario& scenario);

// The same, and the run must succeed.
Played play_through(const Scenario& scenario);

constexpr std::int64_t ps(Picoseconds time) { return time.count(); }

inline auto is_between(Picoseconds least, Picoseconds most) {
  return testing::AllOf(testing::Ge(ps(least)), testing::Le(ps(most)));
}

}  // namespace weir::test
