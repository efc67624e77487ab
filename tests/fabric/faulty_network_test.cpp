// Links that damage packets, parts that are out of service, and the log that shows where packets went.
#include <sstream>

#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

constexpr const char* mix =
    "weir traffic --json --pattern permutation --size 100K --pattern allreduce --size 100K --count 2 ";

TEST(LinkErrors, CostOnlyTime) {
  const auto solve = [](const std::string& rate) {
    return weir_run({"-n", "16", "--compute", "none", "--collectives", "switch", "--set",
                     "link.packet_error_rate=" + rate, bin("cg"), "4096"});
  };
  const auto residual = [](const Result& result) {
    return result.out.substr(result.out.find("residual"), 22);
  };
  const Result sound = solve("0"), damaged = solve("0.01");
  ASSERT_EQ(damaged.status, 0) << damaged;
  EXPECT_EQ(residual(damaged), residual(sound));
  EXPECT_GT(damaged.summary.at("simulated_seconds"), sound.summary.at("simulated_seconds"));
  const nlohmann::json& fabric = damaged.summary.at("fabric");
  EXPECT_NEAR(fabric.at("replays").get<double>() / fabric.at("packets").get<double>(), 0.01, 0.003);
}

// The workload compares every byte of a result with a reference.
TEST(LinkErrors, LeaveBothEnginesAlikeAndEveryResultRight) {
  const nlohmann::json report =
      json_of(std::string(mix) + "-n 8 --platform tiny --engine check --set link.packet_error_rate=0.2");
  EXPECT_GT(report.at("fabric").at("replays"), 1000);
}

TEST(PartsDown, CarryNoPacketAndStopNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"-n 64 --set topology.down=spine0", "\tspine0:"},
      {"-n 64 --set topology.down=leaf1:8,leaf2:9", "\tleaf1:8\t"},
      {"-n 56 --set topology.hosts=64 --set topology.down=leaf0", "\tleaf0:"},
      {"-n 16 --platform torus-2d --set topology.down=node5:2", "\tnode5:2\t"},
      {"-n 15 --platform torus-2d --set topology.shape=4x4 --set topology.down=node5", "\tnode5:"}};
  for (const auto& [options, unused] : cases) {
    const TemporaryFolder folder;
    json_of(mix + options + " --packet-log " + folder / "log");
    EXPECT_THAT(read_file(folder / "log"), Not(HasSubstr(unused))) << options;
    json_of(mix + options + " --set topology.down= --overwrite --packet-log " + folder / "log");
    EXPECT_NE(read_file(folder / "log").find(unused), std::string::npos) << options;
  }
}

TEST(PartsDown, AreRefusedWithTheCause) {
  const std::map<std::string, std::string> messages{
      {"spine0,spine1,spine2,spine3",
       "splits the network: 56 of 64 hosts, the first on switch 'leaf1', cannot reach"},
      {"leaf3", "leaves 56 hosts, but the run needs 64"},
      {"spin0", "there is no switch 'spin0'"},
      {"leaf0:16", "'leaf0:16' names no port"}};
  for (const auto& [down, message] : messages) {
    const Result result = type("weir info -n 64 --set topology.down=" + down);
    EXPECT_EQ(result.status, 2) << down;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST(PacketLog, HasEachPacketOnEachLinkInOrderAndOverwritesNothing) {
  const TemporaryFolder folder;
  const std::string command = mix + ("-n 32 --packet-log " + folder / "log");
  const nlohmann::json report = json_of(command);
  const std::string log = read_file(folder / "log");
  std::istringstream lines(log.substr(log.find('\n') + 1));
  std::vector<double> times;
  for (std::string line; std::getline(lines, line);) times.push_back(std::stod(line));
  EXPECT_EQ(times.size(), report.at("fabric").at("packets"));
  EXPECT_TRUE(std::ranges::is_sorted(times));
  for (const char* text :
       {"\thost3\tleaf0:3\toffer packet from host 3", "allreduce segment going down", "rate answer"})
    EXPECT_NE(log.find(text), std::string::npos) << text;
  EXPECT_THAT(type(command).err, HasSubstr("exists; name another file"));
}

}  // namespace
}  // namespace weir::test
