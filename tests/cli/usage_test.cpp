// Help, `weir info`, and what a wrong command line is told.
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

void expect_refusals(const std::map<std::string, std::string>& messages) {
  for (const auto& [line, message] : messages) {
    const Result result = type(line);
    EXPECT_EQ(result.status, 2) << line;
    EXPECT_EQ(result.out, "") << line;
    EXPECT_THAT(result.err, AllOf(testing::StartsWith("weir: "), HasSubstr(message))) << line;
  }
}

TEST(Usage, EveryHelpHasAnExample) {
  for (const std::string command : {"weir", "weir run", "weir bench", "weir info", "mpiexec"}) {
    const Result result = type(command + " --help");
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_THAT(result.out, HasSubstr("Example:\n  weir "));
  }
  for (const char* line : {"weir --version", "mpiexec --version", "mpiexec -version"}) {
    EXPECT_THAT(type(line).out, testing::MatchesRegex("weir [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  }
}

TEST(Usage, HwHasCommandsOfItsOwn) { expect_refusals({{"weir hw shw", "(did you mean 'show'?)"}}); }

TEST(Usage, RunNamesWhatIsWrong) {
  expect_refusals({
      {"weir rnu",
       "'rnu' is not one of run, bench, info, traffic, compare, report, sweep, hw (did you mean 'run'?)"},
      {"weir --nonsense", "unknown option '--nonsense'"},
      {"weir run -n 4", "no program to run"},
      {"weir run -n", "-n"},
      {"weir run -n 0 true", "-n: '0' is out of range; give 1 to 4096"},
      {"weir run -np 4097 true", "'4097' is out of range; give 1 to 4096"},
      {"weir run -n four true", "'four' is not a whole number"},
      {"weir run --seed -1 true", "--seed: '-1' is out of range"},
      {"weir run --platfrom tiny true",
       "unknown option '--platfrom' (did you mean '--platform'?); `weir run` takes"},
      {"mpiexec -hostfile hosts true", "unknown option '-hostfile'"},
      {"weir run --compute fast true", "--compute: 'fast' is not one of measured, none"},
      {"weir run --collectives swich true", "(did you mean 'switch'?)"},
      {"weir run --set link.latency=100 true", "--set: link.latency: '100' has no unit"},
      {"weir run --platform missing.toml true",
       "names no file and no preset: 'missing.toml' is not one of default"},
      {"weir run --placement missing.txt true", "missing.txt"},
      {"weir run --platform tiny --engine rtl -n 65 true", "holds 64 hosts"},
      {"weir run -genv A=1 true", "'A=1' is not a variable's name; write -genv NAME VALUE"},
      {"weir run -genv WEIR_COLLECTIVES mpich true", "set WEIR_COLLECTIVES with --collectives"},
      {"weir run --out '' true", "--out: the folder's name is empty"},
      {"weir run ./no-such-program", "no-such-program"},
  });
}

TEST(Usage, BenchNamesWhatIsWrong) {
  expect_refusals({
      {"weir bench -n 4", "COLLECTIVE is required"},
      {"weir bench allreduce", "is required"},
      {"weir bench alreduce -n 4", "pingpong (did you mean 'allreduce'?)"},
      {"weir bench bcast -n 4 -m 1M:8", "in '1M:8' the least size is above the largest"},
      {"weir bench bcast -n 4 -m 8:big", "-m: 'big' is not a size"},
      {"weir bench bcast -n 4 -i 0", "-i: '0' is out of range; give 1 to 10000"},
      {"weir bench bcast -n 4 --op max", "--op: bcast reduces nothing"},
      {"weir bench bcast -n 4 --compute measured", "a benchmark always runs with none"},
      {"weir bench reduce -n 4 --type real", "--type: 'real' is not one of int8,"},
      {"weir bench reduce -n 4 --op minloc",
       "--op: 'minloc' is not one of sum, product, min, max, logical_and"},
      {"weir bench reduce -n 4 --op bit_or", "bit_or takes integers, not float64"},
      {"weir bench reduce -n 7 --communicators 4", "2 ranks a communicator; give at least 8"},
      {"weir bench reduce -n 4 --communicators 2 --overlap", "not both"},
      {"weir bench pingpong -n 4 --overlap", "not for pingpong"},
      {"weir bench allreduce -n 4096 -m 1G",
       "a 1 GiB allreduce on 4096 ranks needs about 12.01 TiB of memory"},
  });
}

TEST(Info, ShowsEveryKeyWithItsUnitDefaultAndSource) {
  const std::string text = type("weir info").out;
  const nlohmann::json all = json_of("weir info --json");
  ASSERT_THAT(all["keys"], Not(testing::IsEmpty()));
  for (const auto& key : all["keys"]) {
    for (const char* member : {"name", "unit", "valid", "source", "meaning"}) {
      EXPECT_THAT(text, HasSubstr(key.at(member).get<std::string>()));
    }
    const std::string source = key["source"];
    EXPECT_TRUE(key["name"] == "nic.latency"
                    ? source.starts_with("fitted")
                    : source == "design" || source == "assumed" || source == "tuned" ||
                          source.starts_with("as in `weir info --print"));
  }
  EXPECT_THAT(text, AllOf(HasSubstr("default 5.12ns (design)"), HasSubstr("16 ports, 512-bit flits")));
}

TEST(Info, EveryPresetMakesANetwork) {
  const nlohmann::json presets = json_of("weir info --json")["presets"];
  EXPECT_EQ(presets.size(), 7);
  for (const auto& preset : presets) {
    const nlohmann::json resolved =
        json_of("weir info --json -n 16 --platform " + preset["name"].get<std::string>());
    EXPECT_GE(resolved["network"]["hosts"], 16) << preset;
  }
}

TEST(Info, ResolvesAPlatform) {
  EXPECT_THAT(type("weir info -n 128 --set switch.cycle=2.56ns").out,
              AllOf(HasSubstr("128 ranks"), HasSubstr("24 switches"), HasSubstr("200 Gb/s"),
                    testing::ContainsRegex("switch.cycle +2.56ns +set; the default is 5.12ns")));
}

}  // namespace
}  // namespace weir::test
