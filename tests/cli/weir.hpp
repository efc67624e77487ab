// Commands as a user would type them.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/command.hpp"

namespace weir::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// A shell's command line, with the build's bin/ first in its PATH.
inline Result type(const std::string& line, const Setup& setup = {}) {
  return run({"sh", "-c", "PATH=\"$0:$PATH\"; " + line, bin()}, setup);
}

// What a command that must succeed prints.
inline nlohmann::json json_of(const std::string& line, const Setup& setup = {}) {
  const Result result = type(line, setup);
  EXPECT_EQ(result.status, 0) << line << "\n" << result;
  return nlohmann::json::parse(result.out);
}

}  // namespace weir::test
