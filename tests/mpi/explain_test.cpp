// weir info --explain, against what then runs.
#include <fmt/core.h>

#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

double seconds_of(const std::string& bench) {
  return json_of("weir bench --json " + bench)["rows"][0]["seconds"];
}

TEST(Explain, NamesWhatRunsAndPredictsItsTime) {
  for (const std::string options :
       {"-n 24", "-n 24 --collectives host", "-n 24 --ppn 4", "-n 24 --ppn 4 --collectives host"}) {
    const nlohmann::json chosen =
        json_of("weir info --json --explain allreduce --size 1K " + options)["chosen"];
    const nlohmann::json row = json_of("weir bench allreduce --json -m 1K:1K " + options)["rows"][0];
    EXPECT_EQ(chosen["path"], row["path"]);
    EXPECT_THAT(row["algorithm"].get<std::string>(),
                testing::StartsWith(row["path"] == "switch" ? "tree"
                                                            : chosen["algorithm"].get<std::string>() +
                                                                  " radix=" + chosen["radix"].dump()));
    EXPECT_NEAR(chosen["predicted_seconds"].get<double>() / row["seconds"].get<double>(), 1, 0.15) << options;
  }
}

TEST(Explain, GivesTheReasonAndTheRuleOfAPlatformFile) {
  const TemporaryFolder folder;
  folder.write("rules.toml",
               "[collectives]\r\nrules = \"\"\"\r\nbcast :1K k-ring radix=3\r\nall switch\r\n\"\"\"\r\n");
  const auto explained = [&](const std::string& options) {
    return type("weir info -n 9 --platform rules.toml --explain " + options, {.folder = folder.path()}).out;
  };
  EXPECT_THAT(explained("bcast --size 1K"),
              AllOf(HasSubstr("a rule says so"), HasSubstr("Rule: bcast :1K k-ring radix=3\n"),
                    HasSubstr("* k-ring")));
  EXPECT_THAT(explained("bcast --size 2K"), HasSubstr("* switch"));
  EXPECT_THAT(explained("reduce --size 1K --op product"), HasSubstr("operation not in this switch"));
  EXPECT_THAT(explained("reduce --size 1K --op user-ordered"),
              AllOf(HasSubstr("* k-nomial"), Not(HasSubstr("circulant"))));
}

TEST(Explain, RefusesWhatItCannotAnswer) {
  const std::map<std::string, std::string> causes{
      {"--explain barrier", "needs the number of ranks"},
      {"-n 4 --explain bcast", "needs a --size"},
      {"-n 4 --size 8", "--size needs --explain"},
      {"-n 4 --explain bcast --size 8 --root 4", "not one of the 4 ranks"},
      {"-n 4 --explain barrier --goal -", "no switch collectives"},
      {"-n 4 --explain barrier --collectives host --goal no/such/file", "cannot write no/such/file"},
      {"-n 4 --set 'collectives.rules=bcast fast'", "collectives.rules: the rule 'bcast fast'"}};
  for (const auto& [options, cause] : causes) {
    const Result result = type("weir info " + options);
    EXPECT_EQ(result.status, 2) << options;
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

// A GOAL rank orders its work a little differently, and rounds each calc to a nanosecond.
TEST(Goal, ASchedulesTimeIsThatOfItsRunUnderMpi) {
  const TemporaryFolder folder;
  const test::Setup there{.folder = folder.path()};
  const std::vector<std::array<std::string, 3>> cases{{"allreduce", "200K", ""},
                                                      {"bcast", "1K", ""},
                                                      {"alltoallv", "12K", ""},
                                                      {"allgather", "96K", " --ppn 3"}};
  for (const auto& [name, size, sharing] : cases) {
    const std::string options = " -n 12 --collectives host" + sharing;
    const std::string write =
        fmt::format("weir info --goal it.goal --explain {} --size {}{}", name, size, options);
    ASSERT_EQ(type(write + " --overwrite", there).status, 0);
    EXPECT_THAT(type(write, there).err, HasSubstr("it.goal exists"));
    const nlohmann::json traffic = json_of("weir traffic --json it.goal" + sharing, there)["traffic"];
    const double finish = traffic["workloads"][0]["completion"]["max_seconds"];
    EXPECT_NEAR(finish / seconds_of(fmt::format("{0} -m {1}:{1}{2}", name, size, options)), 1, 0.1) << name;
  }
}

TEST(Auto, BundlesTheShortBlocksOfAnAlltoallvAndHardlyDelaysLongOnes) {
  const auto ratio = [](const std::string& size) {
    const std::string bench = "alltoallv -n 40 -m " + size + ":" + size;
    return seconds_of(bench) / seconds_of(bench + " --collectives host");
  };
  EXPECT_LT(ratio("320"), 0.75);
  EXPECT_LT(ratio("40K"), 1.05);
}

// Simulated times are exact. These are a sample of `weir-algorithms mpich`.
TEST(HostAlgorithms, BeatMpichs) {
  for (const std::string machine : {" -n 20", " -n 20 --ppn 4"}) {
    for (const std::string name : {"allreduce", "reduce", "bcast", "allgather"}) {
      const std::string bench =
          fmt::format("weir bench --json -m 256:256K --factor 32 {}{} --collectives ", name, machine);
      const nlohmann::json ours = json_of(bench + "host")["rows"], theirs = json_of(bench + "mpich")["rows"];
      ASSERT_EQ(ours.size(), 3);
      for (std::size_t row = 0; row < ours.size(); ++row)
        EXPECT_LT(ours[row]["seconds"], theirs[row]["seconds"]) << bench;
    }
  }
}

}  // namespace
}  // namespace weir::test
