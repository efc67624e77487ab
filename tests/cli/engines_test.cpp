#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

TEST(Engines, GiveAnMpiProgramTheSameOutputAndTime) {
  const auto solve = [](const std::string& engine) {
    return weir_run({"-n", "20", "--compute", "none", "--engine", engine, bin("cg"), "2000"});
  };
  const Result fast = solve("fast");
  ASSERT_EQ(fast.status, 0) << fast;
  for (const std::string engine : {"rtl", "check"}) {
    const Result other = solve(engine);
    EXPECT_EQ(other.out, fast.out) << other;
    EXPECT_EQ(other.summary["engine"], engine);
    EXPECT_EQ(other.summary["simulated_seconds"], fast.summary["simulated_seconds"]);
    EXPECT_EQ(other.summary["collectives"], fast.summary["collectives"]);
  }
}

TEST(Engines, TheSummarySaysWhenAShapeHasNoRtl) {
  const Result named = weir_run({"--set", "switch.ports=16", "true"});
  EXPECT_EQ(named.summary["shape_checked_against_rtl"], true);
  EXPECT_THAT(named.err, Not(HasSubstr("RTL")));
  const Result reshaped = weir_run({"--set", "switch.ports=24", "true"});
  EXPECT_EQ(reshaped.summary["shape_checked_against_rtl"], false);
  EXPECT_THAT(reshaped.err, HasSubstr("has not been checked against RTL"));
}

TEST(Engines, TheFastOneTakesOtherPortCountsWidthsAndBuffers) {
  const nlohmann::json rows = json_of(
      "weir bench allreduce --json -n 70 -m 256K:256K --set switch.ports=100 --set switch.flit_bits=1024 "
      "--set switch.buffer_flits=150")["rows"];
  EXPECT_EQ(rows[0]["path"], "switch");
  EXPECT_GT(rows[0]["bytes_per_second"].get<double>(), 0.85 * 25e9);
}

}  // namespace
}  // namespace weir::test
