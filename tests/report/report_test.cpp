#include <cmath>

#include "tests/report/reporting.hpp"

namespace weir::test {
namespace {

using Json = nlohmann::json;
using testing::StartsWith;

const std::string compare = "weir compare --compute none --out r ";
const std::string plain_run = "weir run --compute none --out r --overwrite ";

class Report : public Reporting {
 protected:
  // Makes the comparison in r one of these modes and times, which no real run could be made to give.
  void rewrite(const std::vector<std::pair<std::string, std::vector<double>>>& modes) const {
    Json comparison = json("r/compare.json"), summary = json("r/auto/summary.json");
    comparison["modes"] = Json::array();
    for (const auto& [mode, times] : modes) {
      comparison["modes"].push_back({{"mode", mode}, {"runs_seconds", times}});
      summary.update({{"collectives_mode", mode}, {"simulated_seconds", times[0]}});
      folder.write("r/" + mode + "/summary.json", summary.dump());
    }
    folder.write("r/compare.json", comparison.dump());
  }

  void expect_refusal(const std::string& line, const std::string& cause) const {
    const Result result = attempt(line);
    EXPECT_EQ(result.status, 2) << line;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
};

TEST_F(Report, GivesTheGainAndItsCeilingWhateverTheOrderOfModes) {
  succeed(compare + "-n 16 --modes auto,host ./app sums");
  const Json host = json("r/host/summary.json"), found = verdict("r");
  const double before = host["simulated_seconds"], after = json("r/auto/summary.json")["simulated_seconds"];
  const double free = host["profile"]["free_collectives_seconds"];
  EXPECT_EQ(found["outcome"], "gain");
  EXPECT_EQ(found["over"], "host");
  EXPECT_NEAR(found["figures"]["gain"], before / after, 1e-9);
  EXPECT_NEAR(found["figures"]["ceiling"], before / free, 1e-9);
  EXPECT_THAT(succeed("weir report r"),
              AllOf(HasSubstr("Offload pays"), HasSubstr("Why not more?"), HasSubstr("wall-clock")));

  const std::string html = page("r");
  std::size_t place = 0;
  for (const char* part :
       {"Offload pays", "Time in MPI by communicator", "every collective ran in the switches",
        "allreduce on all (16 ranks)</text>", "Link load in mode auto", "A tree of 16 hosts"}) {
    place = html.find(part, place);
    ASSERT_NE(place, std::string::npos) << part;
  }
}

TEST_F(Report, ShowsLossesIntervalsAndSharpHonestly) {
  succeed(compare + "-n 4 --modes host,auto ./app sums");
  rewrite({{"host", {1}}, {"auto", {1.25}}});
  EXPECT_EQ(verdict("r")["headline"], "Offload loses: the program runs 0.80× as fast, in 25% more time.");

  // Ratios of 2 and 1 have the logarithm ln 2 / 2 ± 12.706 ln 2 / 2.
  rewrite({{"host", {2, 1}}, {"auto", {1, 1}}});
  const Json noisy = verdict("r");
  EXPECT_EQ(noisy["outcome"], "not_shown");
  EXPECT_NEAR(noisy["intervals"]["gain"][1], std::pow(2, 13.706 / 2), 0.1);
  EXPECT_THAT(noisy["headline"].get<std::string>(), HasSubstr("95% interval"));

  rewrite({{"sharp1", {4}}, {"sharp2", {2}}, {"auto", {1}}});
  EXPECT_THAT(page("r"), AllOf(HasSubstr("4.00× as fast as sharp1 and 2.00× as fast as sharp2"),
                               HasSubstr("published limits on Weir&#39;s links")));
  rewrite({{"host", {2}}, {"sharp1", {4}}, {"auto", {1}}});
  EXPECT_THAT(page("r"), Not(HasSubstr("4.00×")));
}

TEST_F(Report, BlamesALateRank) {
  succeed(plain_run + "-n 8 ./app late");
  const Json found = verdict("r");
  EXPECT_LT(found["figures"]["ceiling"], 1.02);
  EXPECT_THAT(found["findings"][1].dump(),
              AllOf(HasSubstr("Waiting for late ranks"), HasSubstr("barrier on all (8 ranks)")));
}

TEST_F(Report, GivesRemediesThatWork) {
  for (const auto& [options, scenario] : std::vector<std::pair<std::string, std::string>>{
           {"--collectives host", "sums"},
           {"--collectives switch", "product"},
           {"--collectives switch --set switch.groups=1", "two"},
           {"--collectives switch --set switch.windows=1", "two"},
           {"--collectives sharp2 --set sharp.collectives=barrier", "sums"},
           {"--collectives sharp2 --set sharp.operators=max", "sums"},
           {"--collectives sharp2 --set sharp.collectives=barrier --set sharp.streamed_collectives=allreduce",
            "sums"},
           {"--collectives sharp2 --set sharp.trees=1 --set sharp.offloads_up_to=1M", "two"},
           {"--ppn 4", "sums"},
           {"--set 'collectives.rules=all host'", "sums"}}) {
    const auto falls_back = [&] {
      return json("r/summary.json")["collectives"].dump().find("\"host\"") != std::string::npos;
    };
    const std::string start = plain_run + options, end = " -n 4 ./app " + scenario;
    succeed(start + end);
    ASSERT_TRUE(falls_back()) << options;
    const std::string html = page("r");
    EXPECT_THAT(html, Not(HasSubstr("a limit of the mode that was chosen"))) << options;
    const std::size_t first = html.find("<pre>", html.find("<strong>Remedy.")) + std::string("<pre>").size();
    const std::string remedy = " " + html.substr(first, html.find("</pre>", first) - first);
    succeed(std::string(start).append(remedy).append(end));
    EXPECT_FALSE(falls_back()) << options << remedy;
  }
}

TEST_F(Report, SuggestsAComparisonOfTheSameRun) {
  folder.write("flows.txt", "0, 1, 64K, 0\n");
  succeed(
      plain_run +
      "-n 8 --ppn 2 --set topology.hosts=32 --placement random --seed 7 --background flows.txt ./app sums");
  const std::string command = verdict("r")["findings"].back()["command"];
  succeed(command);
  const Json first = json("r/summary.json"), again = json("compared/auto/summary.json");
  for (const char* member : {"network", "seed", "background", "background_flows", "simulated_seconds"})
    EXPECT_EQ(again[member], first[member]) << command;
}

TEST_F(Report, KeepsNamesAsText) {
  succeed(R"(weir compare --compute none --out "<i>r" -n 4 ./app exchange "$NAME")");
  for (const char* line : {"weir report '<i>r'", "weir report --json '<i>r'"})
    EXPECT_THAT(succeed(line), AllOf(HasSubstr("<script>"), Not(HasSubstr("\x1b")), Not(HasSubstr("\xff"))));
  const std::string html = read_file(folder / "<i>r/report.html");
  EXPECT_THAT(
      html,
      HasSubstr("&lt;script&gt;alert(&quot;x&quot;)&lt;/script&gt;&lt;b a=&#39;&amp;lt;&#39;&gt;\uFFFD"));
  for (const char* markup : {"<script", "<b ", "<i>", "\xff", "\x1b"})
    EXPECT_EQ(html.find(markup), std::string::npos) << markup;
}

TEST_F(Report, ExplainsACrash) {
  EXPECT_EQ(attempt(compare + "-n 4 ./app crash").status, 3);
  for (const char* name : {"r", "r/host"}) {
    const Json found = verdict(name);
    EXPECT_EQ(found["outcome"], "incomplete");
    EXPECT_FALSE(found["figures"].contains("ceiling"));
    EXPECT_THAT(found["findings"].dump(), AllOf(HasSubstr("Still in MPI_Barrier"), HasSubstr("ranks 1-3")));
  }
}

TEST_F(Report, ReadsTheFirstReleasesFolderAndOutlivesABadProfile) {
  folder.write("r/summary.json", read_file(source("tests/report/summary-0.1.json")));
  EXPECT_THAT(page("r"), AllOf(HasSubstr("has no profile.sqlite"), HasSubstr("Time by collective"),
                               HasSubstr("Remedy."), HasSubstr("Topology")));
  folder.write("r/profile.sqlite", "This is no database.");
  EXPECT_THAT(page("r"), HasSubstr("cannot be read"));
}

TEST_F(Report, ReadsABenchmarkWhoseRowsNameNoAlgorithm) {
  succeed("weir bench allreduce -n 4 -m 8:8 --collectives switch --out b");
  nlohmann::json benchmark = json("b/bench.json");
  ASSERT_EQ(benchmark["rows"][0].erase("algorithm"), 1);
  folder.write("b/bench.json", benchmark.dump());
  EXPECT_THAT(page("b"), HasSubstr(">switch<"));
}

TEST_F(Report, DescribesBenchmarksTrafficAndSweeps) {
  succeed("weir bench allreduce -n 4 -m 8:4K --factor 8 --out b");
  EXPECT_EQ(verdict("b")["figures"]["bound_seconds"], json("b/bench.json")["rows"][0]["bound_seconds"]);
  EXPECT_THAT(page("b"), AllOf(HasSubstr("Latency of allreduce"), HasSubstr("Bandwidth of allreduce")));

  succeed("weir traffic -n 4 --pattern uniform --load 0.1 --out t");
  folder.write("t/rates.svg", "<svg><script>alert(1)</script></svg>");
  EXPECT_EQ(verdict("t")["figures"]["delivered.bytes"],
            json("t/summary.json")["traffic"]["workloads"][0]["delivered"]["bytes"]);
  EXPECT_THAT(page("t"), AllOf(HasSubstr("<img alt=\"rates.svg\""), Not(HasSubstr("<script"))));

  succeed("weir sweep --out s --vary kind=once,sums -- compare -n 8 --compute none ./app {kind}");
  const Json swept = verdict("s");
  EXPECT_EQ(swept["figures"]["least_gain"], verdict("s/points/0")["figures"]["gain"]);
  EXPECT_EQ(swept["figures"]["most_gain"], verdict("s/points/1")["figures"]["gain"]);
  succeed("rm s/sweep.csv s/points/1.json");
  EXPECT_EQ(verdict("s")["outcome"], "incomplete");
}

TEST_F(Report, KeepsPicturesOfLargeNetworksSmall) {
  for (const char* platform : {"default", "torus-2d", "torus-3d", "dragonfly"}) {
    std::string command = plain_run + "-n 4 --placement random --set topology.hosts=1024 --platform ";
    succeed(command.append(platform).append(" ./app once"));
    const std::string html = page("r");
    EXPECT_THAT(html, HasSubstr("a square stands for")) << platform;
    EXPECT_LT(html.size(), 600'000) << platform;
  }
}

TEST_F(Report, OverwritesOnlyItsOwnFiles) {
  succeed(plain_run + "-n 2 ./app once");
  succeed("weir report r && weir report r && weir report r --with r --chart c.svg --out p.html");
  succeed("weir report r --chart c.svg && xmllint --noout c.svg");
  for (const std::string file : {"r/report.html", "r/report.html.partial"}) {
    folder.write(file, "mine");
    expect_refusal("weir report r", "add --overwrite");
    EXPECT_EQ(read_file(folder / file), "mine");
    succeed("weir report r --overwrite");
  }
  EXPECT_THAT(read_file(folder / "r/report.html"), StartsWith("<!DOCTYPE html>"));
  expect_refusal("weir report r --chart r/summary.json", "add --overwrite");
  expect_refusal("weir report r --out r --overwrite", "not an ordinary file");
}

TEST_F(Report, GoesWithTheResultsThatItDescribes) {
  const std::string again = plain_run + "true";
  succeed(again + " && weir report r && " + again);
  EXPECT_FALSE(std::filesystem::exists(folder / "r/report.html"));
  folder.write("r/report.html", "mine");
  succeed(again);
  EXPECT_EQ(read_file(folder / "r/report.html"), "mine");
}

TEST_F(Report, RefusesWhatIsNoResult) {
  expect_refusal("weir report nowhere", "does not exist");
  expect_refusal("weir report .", "holds no results");
  folder.write("r/summary.json", "{\"format\": 1, \"ranks");
  expect_refusal("weir report r", "is damaged");
  folder.write("r/summary.json", "{\"format\": 2}");
  expect_refusal("weir report r", "has format 2");
  expect_refusal("weir report .", "try './r'");
}

}  // namespace
}  // namespace weir::test
