// Runs Weir's programs as a user would, and never for ever.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace weir::test {

using Arguments = std::vector<std::string>;

struct Setup {
  std::string input;                               // all of stdin
  std::map<std::string, std::string> environment;  // on top of the test's own
  std::chrono::seconds timeout{300};               // the status is then 124 or 137
  std::filesystem::path folder = ".";              // to run in
};

struct Result {
  int status = 0;  // 128 + the signal, if one ended it
  std::string out, err;
  nlohmann::json summary;  // null unless weir_run() left a summary.json
  double wall_seconds = 0;
};

// Prints the status and both outputs: EXPECT_EQ(result.status, 0) << result;
std::ostream& operator<<(std::ostream& stream, const Result& result);

// Runs a command under `timeout -k`.
Result run(const Arguments& command, const Setup& setup = {});

// `weir run --out TEMPORARY arguments...`, as in weir_run({"-n", "4", test_bin("ring"), "10"}).
Result weir_run(const Arguments& arguments, const Setup& setup = {});

}  // namespace weir::test
