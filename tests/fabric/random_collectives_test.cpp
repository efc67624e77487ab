#include <dlfcn.h>
#include <gtest/gtest.h>

#include <fstream>
#include <regex>

#include "tests/fabric/scenario.hpp"
#include "tests/support/files.hpp"

namespace weir::test {
namespace {

class RandomCollectives : public testing::TestWithParam<std::tuple<const char*, unsigned>> {};

TEST_P(RandomCollectives, GiveTheReferenceResultOrAreRefusedForAll) {
  Scenario scenario(std::get<0>(GetParam()), std::get<1>(GetParam()));
  scenario.play(40);
  scenario.check();
}

auto seeds(unsigned first, unsigned end) {
  return testing::Combine(testing::Values("tiny", "standard", "full"), testing::Range(first, end));
}

std::string name_of(const testing::TestParamInfo<RandomCollectives::ParamType>& info) {
  return std::get<0>(info.param) + std::to_string(std::get<1>(info.param));
}

INSTANTIATE_TEST_SUITE_P(Quick, RandomCollectives, seeds(0, 6), name_of);
INSTANTIATE_TEST_SUITE_P(Full, RandomCollectives, seeds(6, 100), name_of);

// Verilator's points are the blocks and branches of each line; any instance may reach one.
std::map<std::string, bool> coverage_points(const std::string& file) {
  std::map<std::string, bool> reached;
  // By module, without the suffix for its parameters: a file's name is cut at a space.
  const std::regex point("\1l\2([0-9]+)\1n\2([0-9]+)\1page\2[^/]*/((?:_?[a-z0-9])+).*' ([0-9]+)$");
  std::ifstream lines(file);
  std::smatch match;
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_search(line, match, point)) reached[match.format("$3:$1:$2")] |= match[4] != "0";
  }
  return reached;
}

TEST(RtlCoverage, IsAtLeastNinetyFivePercentOfLines) {
  Scenario scenario("full", 3);
  scenario.play(1500);
  scenario.check();

  const TemporaryFolder folder;
  void* write_coverage = dlsym(dlopen("libweir-rtl-full.so", RTLD_NOW), "weir_switch_write_coverage");
  ASSERT_NE(write_coverage, nullptr) << "ctest puts the switches of tests/lib on the library path";
  reinterpret_cast<void (*)(const char*)>(write_coverage)((folder / "coverage.dat").c_str());

  const std::map<std::string, bool> points = coverage_points(folder / "coverage.dat");
  std::size_t reached = 0;
  for (const auto& [where, was_reached] : points) {
    reached += was_reached ? 1 : 0;
    if (!was_reached) std::cout << "not reached: " << where << "\n";
  }
  std::cout << reached << " of " << points.size() << " points reached\n";
  EXPECT_GT(points.size(), 200);
  EXPECT_GE(100 * reached, 95 * points.size());
}

}  // namespace
}  // namespace weir::test
