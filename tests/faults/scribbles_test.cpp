// A rank with a wild pointer can spoil its own run, but cannot crash or hang the simulator.
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

using namespace std::chrono_literals;

constexpr int targets = 31, ways = 4;

// The program checks all that it receives, so a run that succeeds has lost nothing to the scribble.
void scribble(int seed) {
  const Result result = weir_run({"-n", "3", "--compute", "none", "--collectives", "switch",
                                  test_bin("victim"), "scribble", std::to_string(seed)},
                                 {.timeout = 60s});
  SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << result);
  ASSERT_TRUE(result.summary.is_object());  // the simulator lived to write it
  EXPECT_EQ(result.summary["exit_status"], result.status);
  const std::string cause = result.summary["cause"];
  EXPECT_THAT(cause, Not(HasSubstr("interrupted")));
  EXPECT_EQ(cause.empty(), result.status == 0);

  const bool hits_every_byte = seed / targets % ways == 0;
  const auto is_vital =
      testing::AnyOf("slot\n", "header\n", "commands\n", "events\n", "settings\n", "clock\n");
  if (hits_every_byte && testing::Value(result.out, is_vital)) {
    EXPECT_THAT(cause, HasSubstr("has overwritten"));
  }
}

TEST(Scribbles, OnEachPartGetAnErrorOrDoNoHarm) {
  for (int seed = 0; seed < targets; ++seed) scribble(seed);
}

TEST(FullScribbles, OnEachPartInEachWayGetAnErrorOrDoNoHarm) {
  for (int seed = targets; seed < 4 * ways * targets; ++seed) scribble(seed);
}

}  // namespace
}  // namespace weir::test
