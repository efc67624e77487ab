#include "tests/time/scenario.hpp"

#include <sstream>

namespace weir::test {

std::int64_t Played::operator[](const std::string& name) const {
  if (!reports.contains(name)) throw std::out_of_range("no rank reported " + name + ":\n" + out + err);
  return reports.at(name);
}

Played read_reports(Result result) {
  Played played{std::move(result)};
  std::istringstream lines(played.out);
  for (std::string name; lines >> name;) lines >> played.reports[name];
  return played;
}

Played play(const Scenario& scenario) {
  Arguments arguments{"-n", std::to_string(scenario.ranks), "--compute", scenario.compute};
  for (const std::string& key : scenario.keys) arguments.insert(arguments.end(), {"--set", key});
  if (!scenario.wrapper.empty()) arguments.insert(arguments.end(), {"sh", "-c", scenario.wrapper, "sh"});
  arguments.insert(arguments.end(), {test_bin("time_rank"), scenario.name});
  if (!scenario.argument.empty()) arguments.push_back(scenario.argument);
  return read_reports(weir_run(arguments, {.timeout = 60s}));
}

Played play_through(const Scenario& scenario) {
  Played played = play(scenario);
  EXPECT_EQ(played.status, 0) << static_cast<const Result&>(played);
  return played;
}

}  // namespace weir::test
