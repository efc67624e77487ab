// Runs a case of the program in cases/, and reads the summary.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace weir::test {

struct CaseRun {
  std::string name;
  int ranks = 4;
  std::string mode = "switch";
  Arguments keys;  // KEY=VALUE, on top of the tiny switch
  int number = 0;
  std::string folder = ".";
  int ranks_per_host = 1;
};

// With --compute none.
Result attempt_case(const CaseRun& run);

// The same, and expects it to pass.
Result run_case(const CaseRun& run);

// The calls that took each path: "switch", or else the reason for the host. With a name, of that collective.
using Paths = std::map<std::string, int>;
Paths paths_of(const Result& result, const std::string& name = "");

// For a suite that runs in several modes. Those that end in "_shared" have three ranks a host.
class InEachMode : public testing::TestWithParam<std::string> {
 protected:
  static bool offloads() { return GetParam().starts_with("switch"); }
  static bool shares_hosts() { return GetParam().ends_with("_shared"); }
  static Result run_in_mode(CaseRun run);

  // The paths that are expected when offloading; otherwise as many calls on the host.
  static Paths in_mode(const Paths& offloading);
};

inline const auto each_mode = testing::Values("switch", "host", "mpich");
inline const auto all_modes =
    testing::Values("switch", "host", "mpich", "switch_shared", "host_shared", "mpich_shared");
inline std::string name_mode(const testing::TestParamInfo<std::string>& info) { return info.param; }

inline const std::string standard_switch = "switch.configuration=standard";

}  // namespace weir::test
