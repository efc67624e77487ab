// Operators' folders, and configurations that list them.
#include <gmock/gmock.h>

#include "rtl-sim/design/design.hpp"
#include "tests/support/command.hpp"
#include "tests/support/refusal.hpp"

namespace weir::test {
namespace {

using testing::HasSubstr;

class OperatorFolder : public testing::Test {
 protected:
  static constexpr const char* sound_twin =
      "struct Twin { using Lane = unsigned; static Lane combine(Lane a, Lane b) { return a | b; } };";

  OperatorFolder() { setenv("WEIR_CACHE", (folder_ / "cache").c_str(), 1); }

  std::string make(const std::string& parameters, const std::string& twin = sound_twin) const {
    folder_.write("it's \"here\"/mine/mine.sv", "module mine #(" + parameters + ") ();\nendmodule\n");
    return std::filesystem::path(folder_.write("it's \"here\"/mine/mine.cpp", twin)).parent_path();
  }

  std::string fault_of(const std::string& parameters) const {
    return refusal([&] { design::read_operator(make(parameters)); });
  }

  TemporaryFolder folder_;
};

TEST_F(OperatorFolder, StatesItsWidthAndLatencyOutsideComments) {
  const design::CustomOperator custom =
      design::read_operator(make("// Bits = 8,\r\n localparam int unsigned Bits=32, /* Latency = 9, */ "
                                 "MyLatency = 5,\r\n Latency\t= 3") +
                            "/");
  EXPECT_EQ(custom.name, "mine");
  EXPECT_EQ(custom.bits, 32);
  EXPECT_EQ(custom.latency, 3);
}

TEST_F(OperatorFolder, IsRefusedWithTheCause) {
  EXPECT_THAT(fault_of("Bits = 32"), HasSubstr("mine.sv: must state `localparam int unsigned Latency = N`"));
  EXPECT_THAT(fault_of("Bits = 32, Latency = 2 + 1"), HasSubstr("with a plain number"));
  EXPECT_THAT(fault_of("Bits = 24, Latency = 1"), HasSubstr("a power of two"));
  EXPECT_THAT(fault_of("Bits = 32, Latency = 0"), HasSubstr("must be 1 to 64"));
  std::filesystem::remove(make("") + "/mine.cpp");
  EXPECT_THAT(refusal([&] { design::read_operator("it's \"here\"/mine", folder_.path()); }),
              HasSubstr("mine.cpp is missing"));
  EXPECT_THAT(refusal([] { design::read_operator("exact"); }),
              HasSubstr("none of Weir's operators: dd_sum, exact_sum"));
}

TEST_F(OperatorFolder, HasItsTwinCompiledAgainAfterAnEdit) {
  const design::CustomOperator custom = design::read_operator(make("Bits = 32, Latency = 1"));
  const std::filesystem::path first = design::twin_library(custom);
  EXPECT_EQ(design::twin_library(custom), first);
  make("", "struct Twin { using Lane = short; static Lane combine(Lane a, Lane) { return a; } };");
  EXPECT_THAT(refusal([&] { design::twin_library(custom); }),
              HasSubstr("has 16 bits, but the module's Bits is 32"));
}

TEST_F(OperatorFolder, HasItsTwinCompiledAgainAfterAnEditOfWhatItIncludes) {
  const std::string parts = "it's \"here\"/mine/parts/";
  folder_.write(parts + "all.inc", "#include \"lane.hh\"");
  folder_.write(parts + "lane.hh", "using Word = unsigned;");
  const design::CustomOperator custom =
      design::read_operator(make("Bits = 32, Latency = 1",
                                 "# include \"parts/all.inc\"\nstruct Twin { using Lane = Word; static Lane "
                                 "combine(Lane a, Lane) { return a; } };"));
  design::twin_library(custom);
  folder_.write(parts + "lane.hh", "using Word = short;");
  EXPECT_THAT(refusal([&] { design::twin_library(custom); }), HasSubstr("has 16 bits"));
}

TEST_F(OperatorFolder, EndsARunWithTheCompilersErrors) {
  const Result result =
      weir_run({"--operator", make("Bits = 32, Latency = 1", "struct Twin { oops };"), "true"});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("mine.cpp:1:15: error"));
}

TEST_F(OperatorFolder, IsFoundFromItsConfigurationAndKeptInItsText) {
  make("Bits = 512, Latency = 1");
  const design::Design design = design::read_design(
      folder_.write("it's \"here\"/switch.toml", R"(custom_operators = ["exact_sum", "mine"])"));
  ASSERT_EQ(design.custom.size(), 2);
  EXPECT_TRUE(design::is_same_hardware(design::read_design(design::as_line(design)), design));
  EXPECT_FALSE(design::is_same_hardware(design::read_design("standard"), design));

  const Result narrow = weir_run(
      {"--set", "switch.configuration=" + design::as_line(design), "--set", "switch.flit_bits=768", "true"});
  EXPECT_THAT(narrow.err, HasSubstr("does not hold whole lanes of mine"));
}

TEST(CustomOperators, AreAtMostFourAndDistinct) {
  const auto fault_of = [](const std::string& list) {
    return refusal([&] { design::read_design("{custom_operators = " + list + "}"); });
  };
  EXPECT_THAT(fault_of(R"(["dd_sum", "dd_sum"])"), HasSubstr("two are named dd_sum"));
  EXPECT_THAT(fault_of(R"(["a", "b", "c", "d", "e"])"), HasSubstr("at most 4"));
  EXPECT_THAT(fault_of(R"("dd_sum")"), HasSubstr("is a list"));
}

}  // namespace
}  // namespace weir::test
