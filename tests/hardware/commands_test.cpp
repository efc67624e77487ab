// weir hw area and tailor, and what runs after an edit of hw/. Suites named Full* need Yosys or build a
// model.
#include "rtl-sim/design/twin.hpp"
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::IsEmpty;

constexpr std::chrono::seconds synthesis_time{1150};

class InAFolder : public testing::Test {
 protected:
  Result attempt(const std::string& line) { return type(line, setup_); }
  json read(const std::string& line) { return json_of(line, setup_); }

  Result succeed(const std::string& line) {
    Result result = attempt(line);
    EXPECT_EQ(result.status, 0) << line << "\n" << result;
    return result;
  }

  void expect_refusal(const std::string& line, const std::string& message) {
    const Result result = attempt(line);
    EXPECT_EQ(result.status, 2) << line << "\n" << result;
    EXPECT_THAT(result.err, HasSubstr(message));
  }

  json summary_of(const std::string& results) {
    return json::parse(read_file(folder_ / results + "/summary.json"));
  }

  TemporaryFolder folder_;
  const test::Setup setup_{.timeout = synthesis_time, .folder = folder_.path()};
};

json chosen_of(const json& tailoring) {
  for (const json& each : tailoring.at("alternatives")) {
    if (each.at("name") == tailoring.at("chosen")) return each;
  }
  return {};
}

using Tailor = InAFolder;

TEST_F(Tailor, KeepsWhatTheRunOffloadedAndItsTime) {
  succeed("weir run -n 4 --collectives switch --out first cg 100");
  const json tailoring = read("weir hw tailor first --no-area --json");
  EXPECT_THAT(read_file(folder_ / "first/tailored.toml"),
              AllOf(HasSubstr("ports = 4\n"), HasSubstr("types = [\"float64\"]"), Not(HasSubstr("minloc"))));

  succeed("weir run --replay first --set switch.configuration=first/tailored.toml --out second");
  const json first = summary_of("first"), second = summary_of("second");
  EXPECT_EQ(second.at("simulated_seconds"), chosen_of(tailoring).at("simulated_seconds"));
  EXPECT_LE(second.at("simulated_seconds"), first.at("simulated_seconds"));
  EXPECT_EQ(second.at("fabric").at("reductions"), first.at("fabric").at("reductions"));
}

TEST_F(Tailor, TradesTimeForWidthOnlyIfAsked) {
  succeed("weir run -n 3 --compute none --collectives switch --out first cg 100");
  EXPECT_THAT(succeed("weir hw tailor first --no-area").out, testing::ContainsRegex("256 bits .* slower"));
  EXPECT_EQ(read("weir hw tailor first --no-area --within 200% --json --overwrite").at("chosen"), "256 bits");
}

TEST_F(Tailor, RefusesWhatItCannotUse) {
  expect_refusal("weir hw tailor . --no-area", "holds no summary.json");
  expect_refusal("weir hw tailor nowhere --no-area", "the --out folder of a run");
  expect_refusal("weir hw tailor . --within fast", "--within");
  attempt("weir run -n 2 --compute none --out failed false");
  expect_refusal("weir hw tailor failed --no-area", "ended early");
  succeed("weir run -n 2 --compute none --collectives sharp2 --out sharp cg 16");
  expect_refusal("weir hw tailor sharp --no-area", "SHArP's limits");
  succeed("weir bench barrier -n 2 --out bench && weir traffic -n 2 --pattern allreduce --out traffic");
  expect_refusal("weir hw tailor bench --no-area", "is of weir bench or weir traffic");
  expect_refusal("weir hw tailor traffic --no-area", "is of weir bench or weir traffic");
  succeed("weir run -n 2 --compute none --collectives host --out hosts cg 16");
  expect_refusal("weir hw tailor hosts --no-area", "offloaded nothing");
}

TEST_F(Tailor, ReplacesNoFileUnasked) {
  succeed("weir run -n 2 --compute none --collectives switch --out first cg 16");
  folder_.write("mine.toml", "# edited");
  expect_refusal("weir hw tailor first --no-area --out mine.toml", "add --overwrite");
  EXPECT_EQ(read_file(folder_ / "mine.toml"), "# edited");
}

TEST_F(Tailor, LeavesOutTheAlusOfUplinks) {
  succeed(
      "weir run -n 4 --compute none --collectives switch --platform tiny --set topology.levels=2 --out two "
      "sums");
  succeed("weir hw tailor two --no-area");
  EXPECT_THAT(read_file(folder_ / "two/tailored.toml"), HasSubstr("uplinks = 2\n"));
}

using Area = InAFolder;

TEST_F(Area, SaysWhatIsWrongWithYosys) {
  fs::permissions(folder_.write("old", "#!/bin/sh\necho 'Yosys 0.23 (git sha1 7ce5011c24b)'\n"),
                  fs::perms::owner_all);
  expect_refusal("WEIR_YOSYS=./old weir hw area", "Yosys 0.23 (git sha1 7ce5011c24b) has no read_slang");
  expect_refusal("WEIR_YOSYS=./none weir hw area", "cannot run");
  expect_refusal("WEIR_YOSYS= WEIR_CACHE=cache PATH=\"$0\" weir hw area", "Put micromamba in PATH");
  expect_refusal("weir hw area tinny", "did you mean 'tiny'");
}

TEST(Twin, TheRtlIsWhatTheFastEngineWasComparedWith) {
  EXPECT_THAT(design::edited_rtl(), IsEmpty())
      << "These files have changed, so runs now use the rtl engine. Give rtl-sim/engines/fast the same "
         "behaviour, "
         "run scripts/bless, and commit rtl-sim/engines/fast/twin.sha1.";
}

// A Weir of the test's own, whose hw/ may be edited.
class EditedRtl : public InAFolder {
 protected:
  EditedRtl() {
    const std::string root = fs::canonical(bin()).parent_path();
    succeed("mkdir -p bin share/weir && cp '" + root + "/bin/weir' bin && ln -s '" + root +
            "'/lib* . && ln -s '" + root + "'/share/weir/* share/weir && rm share/weir/hw && cp -rL '" +
            root + "/share/weir/hw' share/weir");
  }

  void edit(const std::string& file, const std::string& script) {
    succeed("sed -i '" + script + "' share/weir/hw/rtl/" + file);
  }

  json engine(const std::string& options = "") {
    return read("bin/weir info --json -n 4 " + options).at("platform").at("run").at("engine");
  }
};

TEST_F(EditedRtl, BecomesTheDefaultEngine) {
  edit("weir_receiver.sv", "s/$/\\r/");
  EXPECT_EQ(engine(), "fast");
  edit("weir_receiver.sv", "1i// mine");
  EXPECT_EQ(engine(), "rtl");
  EXPECT_THAT(succeed("bin/weir info -n 4").err,
              HasSubstr("hw/rtl/weir_receiver.sv changed, so the engine is rtl"));
}

TEST_F(EditedRtl, IncludesWeirsOwnOperators) {
  edit("../operators/exact_sum/exact_sum.sv", "1i// mine");
  EXPECT_EQ(engine(), "rtl");
}

TEST_F(EditedRtl, OverrulesTheEngineOfAnEarlierRun) {
  succeed("bin/weir traffic -n 4 --pattern allreduce --out earlier");
  edit("weir_receiver.sv", "1i// mine");
  EXPECT_EQ(engine("--platform earlier/summary.json"), "rtl");
}

TEST_F(EditedRtl, GivesTheHostsAnEditedTwin) {
  const std::string run = "WEIR_CACHE=cache bin/weir run -n 2 --compute none sums";
  succeed(run + " && test ! -e cache/twins");
  edit("../operators/exact_sum/exact_sum.cpp", "1i#error mine");
  EXPECT_THAT(attempt(run).err, HasSubstr("#error mine"));
}

TEST_F(EditedRtl, IsIgnoredOnlyWithAWarning) {
  edit("weir_receiver.sv", "1i// mine");
  for (const std::string options : {"--set run.engine=fast", "--set switch.ports=48"}) {
    EXPECT_EQ(engine(options), "fast");
    EXPECT_THAT(succeed("bin/weir info -n 4 " + options).err, HasSubstr("ignores that"));
  }
}

using FullEditedRtl = EditedRtl;

TEST_F(FullEditedRtl, ComputesTheProgramsResults) {
  const std::string run =
      "WEIR_CACHE=cache bin/weir run -n 4 --set switch.configuration=tiny --collectives switch ";
  edit("collective/weir_reducer.sv", "s/.right_i(right_q)/.right_i(left_q)/");
  succeed(run + "--engine fast cg 16");
  const Result result = attempt(run + "cg 16");
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("building the RTL"));
  EXPECT_THAT(result.out, HasSubstr("true residual"));
}

using FullTailor = InAFolder;

TEST_F(FullTailor, TheRtlOfATailoredSwitchIsTheFastEnginesTwin) {
  succeed(
      "weir run -n 5 --compute none --collectives switch --out first cg 100 && weir hw tailor first "
      "--no-area");
  succeed(
      "weir run -n 5 --compute none --collectives switch --engine check "
      "--set switch.configuration=first/tailored.toml cg 100");
}

TEST_F(FullTailor, TheRtlNeedsNoAlusOnUplinks) {
  succeed(
      "weir run -n 9 --compute none --collectives switch --engine check "
      "--set 'switch.configuration={ base = \"tiny\", ports = 6, uplinks = 3 }' cg 400");
}

TEST_F(FullTailor, HalvesTheLutsForTheSolver) {
  succeed("weir run -n 64 --compute none --out first cg");
  const json tailoring = read("weir hw tailor first --no-area --json");
  EXPECT_LE(chosen_of(tailoring).at("simulated_seconds"), summary_of("first").at("simulated_seconds"));
  EXPECT_LE(2 * read("weir hw area first/tailored.toml --json").at("luts").get<unsigned>(),
            read("weir hw area standard --json").at("luts"));
}

using FullArea = InAFolder;

TEST_F(FullArea, StandardMeetsItsBudgets) {
  const json area = read("weir hw area --json");
  EXPECT_EQ(area.at("fits"), true);
  EXPECT_LE(area.at("luts"), 0.7 * area.at("part").at("luts").get<double>());
  EXPECT_LE(area.at("blocks").at("fair_rate").at("luts"), 5000);
  EXPECT_LE(area.at("lut_levels"), 12) << area.at("deepest_path");
}

TEST_F(FullArea, FullFits) {
  const json area = read("weir hw area full --json");
  EXPECT_EQ(area.at("fits"), true);
  EXPECT_GT(area.at("blocks").at("alu").at("dsps"), 0);
  EXPECT_LE(area.at("lut_levels"), 12) << area.at("deepest_path");
}

TEST_F(FullArea, BlocksAddUpAndAreCached) {
  const json area = read("weir hw area tiny --json");
  unsigned luts = 0;
  for (const json& block : area.at("blocks")) luts += block.at("luts").get<unsigned>();
  EXPECT_EQ(area.at("luts"), luts);
  EXPECT_EQ(area.at("blocks").at("alu").at("count"), 3);

  const Result again = succeed("weir hw area tiny");
  EXPECT_EQ(again.err, "");
  EXPECT_THAT(again.out,
              AllOf(HasSubstr(std::to_string(luts)), HasSubstr("estimates"), HasSubstr("clock is assumed")));
}

}  // namespace
}  // namespace weir::test
