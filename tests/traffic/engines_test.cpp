// The engines under saturating traffic and collectives, on every kind of topology and every named switch.
#include <fmt/core.h>

#include "tests/traffic/traffic.hpp"

namespace weir::test {
namespace {

struct Machine {
  std::string kind, configuration;
};

std::ostream& operator<<(std::ostream& stream, const Machine& machine) {
  return stream << machine.kind << "_" << machine.configuration;
}

std::vector<Machine> machines() {
  std::vector<Machine> all;
  for (const char* kind : {"fat-tree", "torus", "dragonfly", "graph"}) {
    for (const char* configuration : {"tiny", "full", "standard"}) all.push_back({kind, configuration});
  }
  return all;
}

// A ring of five with one chord; each switch has at most four ports.
constexpr const char* graph =
    "weir-graph 1\nswitch a 1\nswitch b 2\nswitch c 1\nswitch d 2\nswitch e 2\n"
    "link a b\nlink b c\nlink c d\nlink d e\nlink e a\nlink a c\n";

// Enough ranks for several switches.
std::string options_of(const Machine& machine) {
  std::string options = fmt::format("--set topology.kind={} --set switch.configuration={} --placement random",
                                    machine.kind, machine.configuration);
  if (machine.kind == "graph") return options + " -n 8 --set topology.file=graph";
  if (machine.kind == "torus") return options + " -n 8 --set topology.shape=4x2";
  return options + (machine.configuration == "standard" ? " -n 18"
                    : machine.configuration == "full"   ? " -n 10"
                                                        : " -n 6");
}

// The open loops offer more than a link carries, and the incast fills buffers. Seeds take turns with the
// collectives that stream.
std::string mix(unsigned seed, unsigned cycles) {
  const std::array collectives{"allreduce --op max --type int32",
                               "gather",
                               "reduce --type float32",
                               "allgather",
                               "reduce_scatter",
                               "bcast",
                               "scatter"};
  return fmt::format(
      "--seed {} --warmup 0ns --duration {}cycles --pattern uniform --load 0.45 --size 0 --pattern uniform "
      "--load 0.5 --size 200 "
      "--pattern tornado --load 0.2 --size 9000 --pattern incast --load 0.3 --size 1KiB "
      "--pattern barrier --groups 2 --count {} --pattern allreduce --size 120 --groups 2 --members 5 --count "
      "{} "
      "--pattern {} --size 6000 --groups 2 --members 4 --count {}",
      seed, cycles, cycles / 500, cycles / 1000, collectives.at(seed % collectives.size()), cycles / 2000);
}

// Returns the packets on links.
std::uint64_t check_engines(const Machine& machine, unsigned seed, unsigned cycles) {
  const TemporaryFolder folder;
  folder.write("graph", graph);
  const Json traffic =
      json_of(fmt::format("weir traffic --json --engine check {} {}", options_of(machine), mix(seed, cycles)),
              {.timeout = std::chrono::seconds(1100), .folder = folder.path()})
          .at("traffic");
  const Json& workloads = traffic.at("workloads");
  EXPECT_THAT(workloads.at(1).at("notes").dump(), HasSubstr("saturated")) << machine;
  for (const Json& each : workloads)
    EXPECT_GT(each.at("data_packets").get<int>() + each.at("delivered").at("count").get<int>(), 0)
        << machine << each;
  return traffic.at("link_packets");
}

class TrafficEngines : public testing::TestWithParam<std::size_t> {};

TEST_P(TrafficEngines, AgreeUnderSaturation) {
  EXPECT_GT(check_engines(machines().at(GetParam()), GetParam(), 4000), 10'000);
}

INSTANTIATE_TEST_SUITE_P(Each, TrafficEngines, testing::Range<std::size_t>(0, machines().size()));

class FullTrafficEngines : public TrafficEngines {};

TEST_P(FullTrafficEngines, AgreeOverTheirShareOfTenMillionPackets) {
  constexpr unsigned least_seeds = 7, most_seeds = 100;
  const std::uint64_t share = 10'000'000 / machines().size() + 1;
  std::uint64_t packets = 0;
  for (unsigned seed = 0; seed < least_seeds || (packets < share && seed < most_seeds); ++seed) {
    packets += check_engines(machines().at(GetParam()), most_seeds * GetParam() + seed, 12'000);
  }
  std::cout << machines().at(GetParam()) << ": " << packets << " packets on links\n";
  EXPECT_GE(packets, share);
}

INSTANTIATE_TEST_SUITE_P(Full, FullTrafficEngines, testing::Range<std::size_t>(0, machines().size()));

TEST(TrafficReports, AreTheSameFromAllThreeEngines) {
  const std::string schedule =
      "num_ranks 6\nrank 0 {\nrecv 9000b from -1\nrecv 9000b from -1\nsend 70b to 5\n}\n"
      "rank 3 {\nsend 9000b to 0\n}\nrank 5 {\nsend 9000b to 0\nrecv 70b from 0\n}\n";
  for (const auto& [options, file] : std::vector<std::pair<std::string, std::string>>{
           {"-n 8 " + mix(1, 2000), ""},
           {"/dev/stdin", schedule},
           {"/dev/stdin", "0 5 20K 0\n1 5 3K 100ns\n5 0 9K 0"}}) {
    const Json fast = report("--platform tiny " + options, file);
    for (const std::string engine : {"rtl", "check"}) {
      const Json other = report(fmt::format("--platform tiny --engine {} {}", engine, options), file);
      EXPECT_EQ(other.at("engine"), engine);
      for (const char* member : {"traffic", "collectives", "simulated_seconds"})
        EXPECT_EQ(other.at(member), fast.at(member));
    }
  }
}

TEST(TrafficOnABrokenAlu, EndsWithTheDifferenceOrTheWrongResult) {
  for (const auto& [engine, message] : {std::pair("check", "the engines differ at switch"),
                                        {"rtl", "got a wrong result at byte 0 in call 1 of allreduce"}}) {
    const Result result =
        type(fmt::format("weir traffic --pattern allreduce --type int32 -n 4 --platform tiny --engine {} "
                         "--set switch.model='{}'",
                         engine, WEIR_BROKEN_SWITCH));
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace weir::test
