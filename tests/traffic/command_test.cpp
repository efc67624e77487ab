// What the command prints, keeps and refuses.
#include <sys/resource.h>

#include "tests/traffic/traffic.hpp"

namespace weir::test {
namespace {

using testing::ContainsRegex;

// Of the largest child so far, in KiB.
long peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_maxrss;
}

TEST(TrafficCommand, PrintsATableAndKeepsItsResults) {
  const TemporaryFolder folder;
  folder.write("flows", "0 1 1KiB 0\n1 0 0 5.12us\n");
  const test::Setup there{.folder = folder.path()};
  // 35 cycles into the NIC, 46 and the flits across, and 175 ns out.
  const Result result = type("weir traffic flows --out out --set nic.latency=175ns", there);
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, ContainsRegex("completion +2 +0.636 +0.595 +0.677 +0.677\n"));
  EXPECT_THAT(result.out, ContainsRegex("packets on links +4\n"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("of simulated time"), Not(HasSubstr("RTL"))));

  EXPECT_EQ(read_file(folder / "out/flows.csv"),
            "workload,flow,source,destination,bytes,start_ns,finish_ns,completion_ns\n"
            "0,0,0,1,1024,0.000,676.760,676.760\n0,1,1,0,0,5120.000,5714.840,594.840\n");
  const Json summary = Json::parse(read_file(folder / "out/summary.json"));
  for (const char* member :
       {"format", "wall_seconds", "cpu_seconds", "engine", "deterministic", "platform", "collectives"}) {
    EXPECT_TRUE(summary.contains(member)) << member;
  }
  EXPECT_EQ(picoseconds(summary.at("simulated_seconds")), 5'714'840);
  EXPECT_EQ(json_of("weir traffic out/flows.csv --platform out/summary.json --json", there).at("traffic"),
            summary.at("traffic"));

  EXPECT_THAT(type("weir traffic flows --out out", there).err, HasSubstr("holds earlier results"));
  EXPECT_EQ(type("weir traffic --pattern incast -n 3 --count 2 --out out --overwrite", there).status, 0);
  EXPECT_THAT(read_file(folder / "out/flows.csv"), HasSubstr("\n0,3,2,0,4096,0.000,"));
  EXPECT_EQ(type("weir traffic --pattern barrier -n 2 --out out --overwrite", there).status, 0);
  EXPECT_FALSE(std::filesystem::exists(folder / "out/flows.csv"));
}

TEST(TrafficCommand, SaysWhenNoRtlHasTheShape) {
  EXPECT_THAT(type("weir traffic --pattern barrier -n 2 --set switch.ports=64").err,
              HasSubstr("not been checked against RTL"));
}

TEST(TrafficCommand, EndsAtCtrlC) {
  const Result result = type(
      "timeout --preserve-status -s INT 2 weir traffic --pattern uniform -n 8 --load 0.5 --duration 100s "
      "--json");
  EXPECT_EQ(result.status, 130) << result;
  EXPECT_LT(result.wall_seconds, 20);
  EXPECT_THAT(result.err, HasSubstr("ended early: interrupted by signal 2"));
  EXPECT_EQ(Json::parse(result.out).at("traffic").at("complete"), false);
}

TEST(TrafficCommand, TakesNoMoreMemoryForTenTimesThePackets) {
  const std::string saturated =
      "--pattern incast -n 4 --load 1 --size 64 --pattern incast --load 1 --size 9000 --duration ";
  report(saturated + "200us");
  const long before = peak_memory();
  EXPECT_GT(report(saturated + "2ms").at("traffic").at("data_packets"), 500'000);
  EXPECT_LT(peak_memory(), before + 2048);
}

TEST(FullTrafficCommand, ReducesOn16384HostsWithin4GiB) {
  EXPECT_EQ(
      workload("--pattern allreduce -n 16384 --set switch.ports=64 --size 4KiB").at("delivered").at("bytes"),
      4096);
  EXPECT_LT(peak_memory(), 4 << 20);
}

TEST(TrafficCommand, NamesWhatIsWrong) {
  std::string nine_patterns = "-n 2";
  for (int pattern = 0; pattern < 9; ++pattern) nine_patterns += " --pattern uniform";
  for (const auto& [options, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "no workload; give a FILE"},
           {"/dev/stdin", "/dev/stdin:1: start: '5' has no unit"},
           {"file --size 8", "are for --pattern, not for a file"},
           {"file --size 8", "are for --pattern, not for a file"},
           {"file --collectives host", "unknown option '--collectives'"},
           {"--pattern unifrom", "did you mean 'uniform'"},
           {"--pattern uniform", "-n: a pattern needs at least 2 ranks"},
           {"--pattern uniform -n 65537", "-n: '65537' is out of range; give 1 to 65536"},
           {nine_patterns, "--pattern: a run has at most 8"},
           {"--pattern uniform -n 2 --load 1.5", "--load: '1.5' is out of range; give 0.0001 to 1"},
           {"--pattern uniform -n 2 --load 1 --count 2",
            "--count: an open loop (--load) runs for --duration"},
           {"--pattern uniform -n 2 --load 1 --size 65M",
            "--size: a message of an open loop has at most 64 MiB"},
           {"--pattern uniform -n 2 --load 1 --duration 100", "--duration: '100' has no unit"},
           {"--pattern uniform -n 2 --load 1 --duration 0cycles", "--duration: give more than 0"},
           {"--pattern uniform -n 2 --warmup 1us", "--warmup: only an open loop (--load) has one"},
           {"--pattern uniform -n 2 --size 1T", "--size: '1T' is too long"},
           {"--pattern bcast -n 2 --pattern incast --groups 2", "--groups: incast is not a collective"},
           {"--pattern bcast -n 2 --load 0.5", "--load: a collective has none"},
           {"--pattern bcast -n 2 --op max", "--op: bcast reduces nothing"},
           {"--pattern barrier -n 2 --size 8", "--size: barrier has no data"},
           {"--pattern reduce -n 2 --op bit_or", "--op: bit_or takes integers, not float64"},
           {"--pattern reduce -n 2 --op product", "switch.configuration=standard has no product of float64"},
           {"--pattern reduce -n 2 --members 3", "--members: 3 are more than -n 2"},
           {"--pattern reduce -n 64 --members 64 --groups 20000", "at most 1048576 members in all"},
       }) {
    const Result result = type("weir traffic " + options, {"0 1 8 5"});
    EXPECT_EQ(result.status, 2) << options;
    EXPECT_THAT(result.err, HasSubstr(message)) << options;
  }
}

}  // namespace
}  // namespace weir::test
