#include "tests/mpi/run_case.hpp"

namespace weir::test {

Result attempt_case(const CaseRun& run) {
  Arguments arguments{"-n",
                      std::to_string(run.ranks),
                      "--collectives",
                      run.mode,
                      "--compute",
                      "none",
                      "--set",
                      "switch.configuration=tiny",
                      "--engine",
                      "check",
                      "--ppn",
                      std::to_string(run.ranks_per_host)};
  for (const std::string& key : run.keys) arguments.insert(arguments.end(), {"--set", key});
  arguments.insert(arguments.end(), {test_bin("mpi_cases"), run.name, std::to_string(run.number)});
  return weir_run(arguments, {.folder = run.folder});
}

Result run_case(const CaseRun& run) {
  Result result = attempt_case(run);
  EXPECT_EQ(result.status, 0) << run.name << ' ' << run.number << ": " << result;
  return result;
}

Paths paths_of(const Result& result, const std::string& name) {
  Paths paths;
  for (const nlohmann::json& row : result.summary.at("collectives")) {
    if (!name.empty() && row["name"] != name) continue;
    const bool in_switch = row["path"] == "switch";
    EXPECT_EQ(row["algorithm"] == "tree", in_switch);
    paths[in_switch ? "switch" : row["reason"].get<std::string>()] += row["calls"].get<int>();
  }
  return paths;
}

Result InEachMode::run_in_mode(CaseRun run) {
  run.mode = GetParam().substr(0, GetParam().find('_'));
  if (shares_hosts()) run.ranks_per_host = 3;
  return run_case(run);
}

Paths InEachMode::in_mode(const Paths& offloading) {
  if (offloads()) return offloading;
  int calls = 0;
  for (const auto& path : offloading) calls += path.second;
  return {{"offload is off", calls}};
}

}  // namespace weir::test
