// Congestion control through the commands: background flows, arrivals, plots and an empty fabric.
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

using Json = nlohmann::json;

std::vector<double> times_of(const std::string& options) {
  std::vector<double> times;
  const Json bench = json_of("weir bench --json " + options);
  for (const Json& row : bench.at("rows")) times.push_back(row.at("seconds"));
  return times;
}

TEST(EmptyFabric, ShortMessagesAreWithinTwoPercentOfNoControl) {
  for (const std::string bench :
       {"pingpong -n 32 -m 8:8K -i 20", "allreduce -n 32 -m 8:16K -i 20 --collectives switch",
        "allreduce -n 16 -m 8:4K --collectives mpich"}) {
    const std::vector<double> ours = times_of(bench),
                              bare = times_of(bench + " --set congestion.scheme=none");
    ASSERT_GE(ours.size(), 10);
    for (std::size_t row = 0; row < ours.size(); ++row)
      EXPECT_LE(ours[row], 1.02 * bare.at(row)) << bench << row;
  }
}

TEST(EmptyFabric, ALongMessageHasNinetyFivePercentOfTheLink) {
  EXPECT_GE(json_of("weir bench pingpong -n 32 -m 8M:8M --json").at("rows").at(0).at("link_share"), 0.95);
}

TEST(Background, TakesHalfOfALinkFromAnAllreduceOnBothEngines) {
  const TemporaryFolder folder;
  const std::string bench = "allreduce -n 4 -m 1M:1M --collectives switch";
  const std::string flows = folder.write("flows", "5, 1, 100G, 0\r\n4, 6, 10K, 1us\r\n");
  const double alone = times_of(bench).at(0);
  const double beside =
      times_of(bench + " --engine check --background " + flows + " --out " + folder / "out").at(0);
  EXPECT_NEAR(beside / alone, 2, 0.1);

  const Json kept = Json::parse(read_file(folder / "out/summary.json")).at("background_flows");
  EXPECT_TRUE(kept.at(0).at("finish_seconds").is_null());
  EXPECT_GT(kept.at(0).at("delivered_bytes"), 1 << 20);
  EXPECT_EQ(kept.at(1).at("delivered_bytes"), 10 << 10);
  EXPECT_LT(kept.at(1).at("finish_seconds"), 5e-6);
}

TEST(Background, GivesTheSameRunEveryTime) {
  const TemporaryFolder folder;
  const Arguments arguments{
      "-n",      "8",    "--compute", "none", "--background", folder.write("f", "0 1 9G 0\n9 1 9G 0\n"),
      bin("cg"), "4096", "20"};
  const Result first = weir_run(arguments), second = weir_run(arguments);
  ASSERT_GT(first.summary.at("background_flows").at(1).at("delivered_bytes"), 0) << first;
  for (const char* member : {"simulated_seconds", "background_flows"})
    EXPECT_EQ(first.summary.at(member), second.summary.at(member));
}

TEST(Background, IsRefusedWithItsLine) {
  const Result result = type("weir run --background /dev/stdin true", {"0 1 1M 0\n0 1 much 0\n"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("/dev/stdin:2"));
}

TEST(Arrivals, OfferTheirLoadWithThePublishedSizes) {
  const Json flows =
      json_of("weir traffic --json -n 16 --pattern poisson --load 0.3 --warmup 0us --duration 20ms")
          .at("traffic")
          .at("workloads")
          .at(0);
  EXPECT_NEAR(flows.at("offered").at("link_share").get<double>(), 0.3, 0.05);
  double up_to_512 = 0;  // 30% have at most 500 bytes, and 40% at most 600
  for (const Json& size : flows.at("completion_by_size"))
    up_to_512 += size.at("most_bytes") == 512 ? size.at("completion").at("count").get<double>() : 0;
  EXPECT_NEAR(up_to_512 / flows.at("completion").at("count").get<double>(), 0.312, 0.02);
}

TEST(Arrivals, TakeTheirSizesFromAFileAndKeepPlots) {
  const TemporaryFolder folder;
  const std::string sizes = folder.write("sizes", "\xEF\xBB\xBF# bytes, percent\r\n100K 0\r\n1MiB\t100\r\n");
  const Json workloads =
      json_of("weir traffic --json -n 8 --warmup 0us --duration 2ms --pattern poisson --load 0.4 --sizes " +
              sizes + " --pattern bursts --load 0.1 --members 5 --size 64K --out " + folder / "out")
          .at("traffic")
          .at("workloads");
  const Json& offered = workloads.at(0).at("offered");
  EXPECT_NEAR(offered.at("bytes").get<double>() / offered.at("count").get<double>(), 562 * 1024, 60'000);
  EXPECT_EQ(workloads.at(1).at("offered").at("count").get<int>() % 5, 0);
  for (const std::string plot : {"rates", "queues", "completion"})
    EXPECT_THAT(read_file(folder / ("out/" + plot + ".svg")), AllOf(HasSubstr("<svg"), HasSubstr("<path")));
  EXPECT_THAT(read_file(folder / "out/queues.csv"), HasSubstr("\"port "));
}

TEST(Rates, OfTwoFlowsBetweenOnePairAreHalves) {
  const TemporaryFolder folder;
  json_of("weir traffic --json /dev/stdin --out " + folder / "out", {"0 1 4M 0\n0 1 4M 0\n"});
  std::istringstream rows(read_file(folder / "out/rates.csv"));
  std::vector<double> rates;
  std::string row;
  for (std::getline(rows, row); std::getline(rows, row);)
    rates.push_back(std::stod(row.substr(row.rfind(',') + 1)));
  ASSERT_GT(rates.size(), 100);
  std::ranges::sort(rates);
  EXPECT_NEAR(rates[rates.size() / 2], 12.5e9 * 0.98 * 64 / 65 / 2, 0.1e9);
}

TEST(Congestion, NamesWhatIsWrong) {
  const std::map<std::string, std::string> messages{
      {"--pattern poisson", "--load: poisson needs one"},
      {"--pattern poisson --load 0.5 --sizes hadop", "--sizes: "},
      {"--pattern poisson --load 0.5 --size 1 --duration 1s", "million flows would arrive"},
      {"--pattern poisson --load 0.5 --size 0", "million flows would arrive"},
      {"--pattern poisson --load 0.5 --sizes /dev/stdin",
       "/dev/stdin:2: sizes and percentages must not fall"},
      {"--pattern bursts --load 0.1 --members 8", "8 senders and their receiver are more than -n 8"},
      {"--pattern uniform --sizes hadoop", "only poisson and bursts"},
      {"--pattern uniform --engine rtl --set congestion.scheme=hpcc", "use --engine fast"},
      {"--pattern uniform --set congestion.dcqcn_kmin=200", "is below congestion.dcqcn_kmin"}};
  for (const auto& [options, message] : messages) {
    const Result result = type("weir traffic -n 8 " + options, {"10 50\n5 100\n"});
    EXPECT_EQ(result.status, 2) << options;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace weir::test
