#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

Result example(const std::string& options, const std::string& program) {
  return type("weir run --compute none " + options + " " + program);
}

void expect_right(const std::string& options, const std::string& program) {
  const Result result = example(options, program);
  EXPECT_EQ(result.status, 0) << options << " " << program << "\n" << result;
  EXPECT_THAT(result.out, HasSubstr(": right\n"));
}

TEST(Examples, AreRightOnAnyNumberOfRanks) {
  for (const std::string options : {"-n 1", "-n 6", "-n 7", "-n 8 --ppn 2 --collectives mpich"}) {
    for (const std::string program : {"fft 32 2", "fft 2 1", "train 5 20 3 2 2"})
      expect_right(options, program);
  }
}

TEST(Examples, TrainingDependsOnTheSamplesAndNotOnWhoHasThem) {
  const auto losses = [](const std::string& ranks, const std::string& batch) {
    const std::string out = example("-n " + ranks, "train 6 32 4 " + batch).out;
    return out.substr(out.find("loss from"), out.find(", replicas") - out.find("loss from"));
  };
  EXPECT_EQ(losses("1", "12"), losses("4", "3"));
  EXPECT_NE(losses("1", "12"), losses("4", "4"));
}

TEST(Examples, NoticeAFaultyCollective) {
  for (const std::string program : {"fft 32 2", "train 5 20 3 2 2"}) {
    const Result result = example("-n 6 -genv LD_PRELOAD libweir-example-spoiler.so", program);
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.out, HasSubstr("WRONG"));
  }
}

TEST(Examples, RefuseWrongArguments) {
  for (const std::string program : {"fft 100", "fft 64 0", "fft 64 1 1", "train x", "train 1 5000"}) {
    const Result result = example("-n 2", program);
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(result.err, HasSubstr("usage: "));
  }
}

TEST(FullExamples, AreRightOn64RanksWithAndWithoutOffload) {
  for (const std::string mode : {"auto", "mpich"}) {
    for (const std::string program : {"fft", "train"}) expect_right("-n 64 --collectives " + mode, program);
  }
}

}  // namespace
}  // namespace weir::test
