// conda-forge's MPICH and Open MPI over the provider.
#include <gmock/gmock.h>

#include "tests/provider/outside.hpp"

namespace weir::test {
namespace {

class FullStockMpi : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const std::string prefix = outside(GetParam());
    const Result built =
        run({"gcc", source("tests/provider/stock_mpi.c"), "-o", program_, "-I" + prefix + "/include",
             "-L" + prefix + "/lib", "-Wl,-rpath," + prefix + "/lib", "-lmpi"});
    ASSERT_EQ(built.status, 0) << built;
  }

  // Open MPI has windows only over a provider with atomics.
  Result start(Arguments options, const std::string& mode = GetParam() == "mpich" ? "windows" : "") {
    options.insert(options.end(), {"--mpi", "own", "--compute", "none", program_, mode});
    return weir_run(options, {.environment = {{"TMPDIR", folder_.path()}}});
  }

  double microseconds_an_allreduce(const Arguments& options) {
    const Result result = start(options);
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_THAT(result.out, testing::StartsWith("passed on " + options[1] + " ranks")) << result;
    EXPECT_EQ(result.summary.at("deterministic"), true);
    return std::stod(result.out.substr(result.out.rfind(' ')));
  }

 private:
  TemporaryFolder folder_;
  std::string program_ = folder_ / "program";
};

TEST_P(FullStockMpi, GivesRightAnswersAndTheSameTimeTwice) {
  EXPECT_EQ(microseconds_an_allreduce({"-n", "5"}), microseconds_an_allreduce({"-n", "5"}));
}

// Two ranks exchange one message, which crosses two links.
TEST_P(FullStockMpi, TimesFollowTheNetwork) {
  const double near = microseconds_an_allreduce({"-n", "2", "--set", "link.latency=100ns"});
  EXPECT_NEAR(microseconds_an_allreduce({"-n", "2", "--set", "link.latency=1100ns"}) - near, 2, 0.25);
}

TEST_P(FullStockMpi, RanksMayShareAHost) {
  EXPECT_LT(microseconds_an_allreduce({"-n", "4", "--ppn", "4"}), microseconds_an_allreduce({"-n", "4"}));
}

TEST_P(FullStockMpi, AnAbortEndsTheRunWithItsCode) { EXPECT_EQ(start({"-n", "3"}, "abort").status, 7); }

TEST_P(FullStockMpi, AWindowWorksOrIsRefusedByName) {
  const Result result = start({"-n", "2"}, "windows");
  EXPECT_THAT(result.out + result.err, testing::HasSubstr(GetParam() == "mpich" ? "passed" : "MPI_ERR_WIN"));
}

INSTANTIATE_TEST_SUITE_P(Full, FullStockMpi, testing::Values("mpich", "openmpi"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace weir::test
