// If an MPI program's sums go wrong when only the ALU is broken, the ALU computes them.
#include <gmock/gmock.h>

#include "tests/support/command.hpp"

namespace weir::test {
namespace {

Result validated_allreduce(const std::string& collectives, const std::string& model,
                           const std::string& engine = "rtl") {
  Arguments command{bin("weir"), "bench",         "allreduce",  "-n",   "6",
                    "-m",        "8:4K",          "--platform", "tiny", "--engine",
                    engine,      "--collectives", collectives};
  if (!model.empty()) command.insert(command.end(), {"--set", "switch.model=" + model});
  return run(command);
}

TEST(BrokenAlu, FailsAnOffloadedAllreduce) {
  const Result result = validated_allreduce("switch", WEIR_BROKEN_SWITCH);
  EXPECT_NE(result.status, 0) << result;
  EXPECT_THAT(result.err, testing::HasSubstr("wrong result"));
}

TEST(BrokenAlu, IsFoundByTheCheckEngine) {
  const Result result = validated_allreduce("switch", WEIR_BROKEN_SWITCH, "check");
  EXPECT_NE(result.status, 0) << result;
  EXPECT_THAT(result.err, testing::ContainsRegex(
                              "the engines differ at switch .*, port [0-9], cycle [0-9]+: byte 0 of the"));
}

TEST(BrokenAlu, IsTheOnlyCause) {
  const Result sound = validated_allreduce("switch", "");
  EXPECT_EQ(sound.status, 0) << sound;
  const Result on_hosts = validated_allreduce("mpich", WEIR_BROKEN_SWITCH);
  EXPECT_EQ(on_hosts.status, 0) << on_hosts;
}

}  // namespace
}  // namespace weir::test
