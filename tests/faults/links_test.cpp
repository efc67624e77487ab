// An MPI program on links that damage packets, and on a network with parts that are down.
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

// The program prints a digest of every bit of its float sums, and checks its integer sums and its messages.
Result digest(const std::string& mode, const std::string& ranks, const Arguments& settings) {
  Arguments arguments{"-n", ranks, "--compute", "none", "--collectives", mode};
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  arguments.insert(arguments.end(), {test_bin("victim"), "digest", "8"});
  Result result = weir_run(arguments);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("digest "));
  return result;
}

TEST(DamagedPackets, ChangeNoBitOfAFloatSumInAnyMode) {
  std::set<std::string> digests;
  for (const std::string mode : {"auto", "switch", "host", "mpich"}) {
    const Result sound = digest(mode, "7", {"switch.ports=4"});
    const Result damaged = digest(mode, "7", {"switch.ports=4", "link.packet_error_rate=0.01"});
    EXPECT_EQ(damaged.out, sound.out) << mode;
    EXPECT_GT(damaged.summary["fabric"]["replays"], 10) << mode;
    EXPECT_GT(damaged.summary["simulated_seconds"], sound.summary["simulated_seconds"]) << mode;
    digests.insert(sound.out);
  }
  EXPECT_GT(digests.size(), 1);  // so the order of adding does show
}

TEST(PartsDown, LeaveAProgramsCollectivesInTheSwitch) {
  const Result result =
      digest("switch", "8", {"topology.kind=torus", "topology.shape=3x3", "topology.down=node4,node0:2"});
  for (const nlohmann::json& row : result.summary["collectives"]) EXPECT_EQ(row["path"], "switch") << row;
  EXPECT_GE(result.summary["collectives"].size(), 5);
}

}  // namespace
}  // namespace weir::test
