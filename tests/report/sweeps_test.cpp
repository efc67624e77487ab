// The verdict on a sweep.
#include "tests/report/reporting.hpp"

namespace weir::test {
namespace {

using Json = nlohmann::json;

class SweepReport : public Reporting {
 protected:
  [[nodiscard]] Json judge(const std::string& arguments) const {
    succeed("weir sweep --out s --overwrite " + arguments);
    return verdict("s");
  }

  // A figure of a benchmark's first row in one point, over that in another.
  [[nodiscard]] double ratio(const std::string& figure, const std::string& above,
                             const std::string& below) const {
    const auto of = [&](const std::string& point) {
      return json("s/points/" + point + "/bench.json")["rows"][0][figure].get<double>();
    };
    return of(above) / of(below);
  }
};

TEST_F(SweepReport, CreditsOffloadOnlyWithWhatTheSwitchesRan) {
  const Json none = judge("--vary collectives=mpich,auto -- bench alltoall -n 8 -m 8:8 -i 1");
  EXPECT_EQ(none["outcome"], "not_shown");
  EXPECT_EQ(none["headline"], "Nothing was offloaded: mode auto kept 1 case on the hosts.");
  EXPECT_FALSE(none["figures"].contains("most_gain"));
  EXPECT_NEAR(none["figures"]["most_host_gain"], ratio("seconds", "0", "1"), 1e-9);
  EXPECT_THAT(none["cautions"].dump(), HasSubstr("MPICH's own algorithms"));

  const Json some =
      judge("--vary kind=allreduce,alltoall --vary collectives=mpich,auto -- bench {kind} -n 8 -m 8:8 -i 1");
  EXPECT_EQ(some["headline"],
            "Offload pays in 1 of 1 case, and loses in none. Nothing was offloaded in 1 other case.");
  EXPECT_NEAR(some["figures"]["least_gain"], ratio("seconds", "0-0", "0-1"), 1e-9);
  EXPECT_NEAR(some["figures"]["least_host_gain"], ratio("seconds", "1-0", "1-1"), 1e-9);
}

TEST_F(SweepReport, JudgesCommunicatorsByTheirTimeTogether) {
  const Json found =
      judge("--vary collectives=host,switch -- bench allreduce -n 4 -m 16K:16K -i 1 --communicators 2");
  const double together = ratio("together_seconds", "0", "1");
  EXPECT_NE(together, ratio("seconds", "0", "1"));
  EXPECT_THAT(together, testing::AnyOf(testing::DoubleEq(found["figures"]["least_gain"]),
                                       testing::DoubleEq(found["figures"]["most_gain"])));
}

TEST_F(SweepReport, ShowsNoGainBetweenRunsThatMeasuredTheirOwnCompute) {
  const std::string runs = "--vary mode=host,auto -- run -n 8 --collectives {mode} ";
  const Json noisy = judge(runs + "./app work");
  EXPECT_EQ(noisy["outcome"], "not_shown");
  EXPECT_THAT(noisy["headline"].get<std::string>(), Not(HasSubstr("pays")));
  EXPECT_THAT(noisy["cautions"].dump(), HasSubstr("noise may pass for a gain"));

  succeed("mv s/points/0 recorded");
  const Json replayed = judge(runs + "--replay recorded ./app work");
  EXPECT_THAT(replayed["headline"].get<std::string>(), HasSubstr("Offload pays"));
  EXPECT_THAT(replayed["cautions"].dump(), Not(HasSubstr("noise")));
}

TEST_F(SweepReport, TakesNoOtherKeyForTheMode) {
  EXPECT_EQ(judge("--vary mode=host,auto -- run -n 2 --compute none ./app {mode}")["outcome"],
            "not_compared");
  const Json found = judge("--vary mode=sums -- compare --modes auto,host -n 8 --compute none ./app {mode}");
  EXPECT_EQ(found["outcome"], "gain");
  EXPECT_NEAR(found["figures"]["most_gain"], verdict("s/points/0")["figures"]["gain"], 1e-9);
}

}  // namespace
}  // namespace weir::test
