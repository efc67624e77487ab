// The fuzzer's seeds, which include every input with which it has found a fault.
#include <gmock/gmock.h>

#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

namespace weir::fuzz {
namespace {

// A seed that must get an error says so in its first line: "# error: part of the message".
std::string expected_error(const std::string& seed) {
  const std::string mark = "error: ", first = seed.substr(0, seed.find_first_of("\r\n"));
  const std::size_t at = first.find(mark);
  return at == std::string::npos ? "" : first.substr(at + mark.size());
}

TEST(FuzzSeeds, RunOrGetTheErrorThatTheyName) {
  std::size_t folders = 0;
  for (const auto& folder : std::filesystem::directory_iterator(test::source("tests/fuzz/corpus"))) {
    ++folders;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      SCOPED_TRACE(file.path());
      const std::string seed = test::read_file(file), expected = expected_error(seed);
      const std::string error = feed(targets().at(folder.path().filename()), seed);
      EXPECT_THAT(error, testing::HasSubstr(expected));
      EXPECT_EQ(error.empty(), expected.empty()) << error;
    }
  }
  EXPECT_EQ(folders, targets().size());
}

}  // namespace
}  // namespace weir::fuzz
