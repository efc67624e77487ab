// Custom operators in the commands that run a recorded program again.
#include "rtl-sim/design/design.hpp"
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

using testing::ElementsAre;

class RecordedOperators : public testing::Test {
 protected:
  RecordedOperators() {
    std::filesystem::copy(source("examples/sums"), folder_ / "sums",
                          std::filesystem::copy_options::recursive);
  }

  Result succeed(const std::string& line) const {
    Result result = type(line, {.folder = folder_.path()});
    EXPECT_EQ(result.status, 0) << line << "\n" << result;
    return result;
  }

  std::vector<std::string> operators_of(const std::string& file) const {
    std::vector<std::string> names;
    for (const design::CustomOperator& custom : design::read_design(file, folder_.path()).custom)
      names.push_back(custom.name);
    return names;
  }

  // Of which the switches of a run computed any.
  std::vector<std::string> computed_in(const std::string& results) const {
    const auto summary = nlohmann::json::parse(read_file(folder_ / (results + "/summary.json")));
    std::vector<std::string> names;
    for (const auto& row : summary["fabric"]["reductions"]) {
      if (row["type"] == "custom") names.push_back(row["operator"]);
    }
    return names;
  }

  TemporaryFolder folder_;
};

TEST_F(RecordedOperators, TailoringKeepsThoseThatTheSwitchesComputed) {
  folder_.write("mine.toml", "base = 'tiny'\ncustom_operators = ['sums/saturating_sum', 'exact_sum']");
  const std::string run_on = "weir run -n 2 --compute none --collectives switch --set switch.configuration=";
  succeed(run_on + "mine.toml --out run sums");
  EXPECT_THAT(computed_in("run"), ElementsAre("exact_sum"));
  EXPECT_THAT(succeed("weir hw tailor run --no-area").err, HasSubstr("no switch computed saturating_sum"));
  EXPECT_THAT(operators_of("run/tailored.toml"), ElementsAre("exact_sum"));
  succeed(run_on + "run/tailored.toml --out again sums");
  EXPECT_THAT(computed_in("again"), ElementsAre("exact_sum"));
}

TEST_F(RecordedOperators, AReplayHasTheOperatorsOfItsRun) {
  succeed("weir run -n 2 --operator sums/saturating_sum --out run '" + test_bin("operator_cases") +
          "' mixed");
  succeed("cd run && weir run --replay .");
}

}  // namespace
}  // namespace weir::test
