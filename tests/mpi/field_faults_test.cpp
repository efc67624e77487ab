// One test for each kind of fault that users of other offloads have met. The programs check the results;
// these check the paths. A round of all ten kinds in three forms is 30 calls.
#include "tests/mpi/run_case.hpp"

namespace weir::test {
namespace {

class FieldFault : public InEachMode {};
INSTANTIATE_TEST_SUITE_P(, FieldFault, all_modes, name_mode);

TEST_P(FieldFault, IgnoredArgumentsDoNotChangeThePath) {
  EXPECT_EQ(paths_of(run_in_mode({"ignored_arguments"})), in_mode({{"switch", 33}}));
}

TEST_P(FieldFault, OneSignatureInSeveralLayouts) {
  EXPECT_EQ(paths_of(run_in_mode({"several_layouts"})), in_mode({{"switch", 61}}));
  EXPECT_EQ(paths_of(run_in_mode({"long_allgatherv", 4})), in_mode({{"switch", 6}}));
}

TEST_P(FieldFault, InPlace) { EXPECT_EQ(paths_of(run_in_mode({"in_place"})), in_mode({{"switch", 121}})); }

TEST_P(FieldFault, ZeroBytes) {
  EXPECT_EQ(paths_of(run_in_mode({"zero_bytes"})),
            in_mode({{"no data to move", 31}, {"not a switch collective", 1}, {"switch", 5}}));
}

TEST_P(FieldFault, Signedness) {
  EXPECT_EQ(paths_of(run_in_mode({.name = "signedness", .keys = {standard_switch}})),
            in_mode({{"switch", 16}}));
}

TEST_P(FieldFault, NaN) {
  EXPECT_EQ(paths_of(run_in_mode({.name = "nans", .ranks = 5, .keys = {standard_switch}})),
            in_mode({{"switch", 40}}));
}

TEST_P(FieldFault, SumsDoNotVaryWithArrival) {
  EXPECT_EQ(paths_of(run_in_mode({"steady_sums"}), "allreduce"), in_mode({{"switch", 100}}));
}

// A row gives the most calls of any rank, so the rows add up to 45 only if the ranks agree.
void expect_some_refused(const Result& result, const std::string& reason) {
  Paths paths = paths_of(result);
  EXPECT_GT(paths["switch"], 0);
  EXPECT_GT(paths[reason], 0);
  EXPECT_EQ(paths["switch"] + paths[reason], 45) << result;
}

TEST_P(FieldFault, TableFull) {
  const Result result = run_in_mode({.name = "table_full", .keys = {"switch.groups=2"}, .number = 1});
  if (offloads()) expect_some_refused(result, "group table full");
}

TEST_P(FieldFault, WindowsAllTaken) {
  const Result result = run_in_mode({.name = "table_full", .keys = {"switch.windows=1"}, .number = 3000});
  if (offloads()) expect_some_refused(result, "no stream window free");
}

// Where ranks share hosts, only the last rank is in every group.
void expect_churn(const Result& result, const Paths& paths) {
  Paths found = paths_of(result);
  found.erase("only one host");
  EXPECT_EQ(found, paths);
  EXPECT_EQ(result.summary["fabric"]["groups_left"], 0);
}

TEST_P(FieldFault, Churn) {
  expect_churn(run_in_mode({.name = "churn", .number = 300}), in_mode({{"switch", 300}}));
}

class FullFieldFault : public InEachMode {};
INSTANTIATE_TEST_SUITE_P(, FullFieldFault, all_modes, name_mode);

TEST_P(FullFieldFault, Churn) {
  expect_churn(run_in_mode({.name = "churn", .number = 10000}), in_mode({{"switch", 10000}}));
}

TEST_P(FieldFault, Teardown) {
  const Result result = run_in_mode({"teardown"});
  Paths paths = paths_of(result);
  EXPECT_EQ(paths.erase("only one host"), offloads() && shares_hosts() ? 1 : 0);
  EXPECT_EQ(paths, in_mode({{"switch", 4}}));
  EXPECT_EQ(result.summary["fabric"]["groups_installed"], !offloads() ? 0 : shares_hosts() ? 4 : 5);
  EXPECT_EQ(result.summary["fabric"]["groups_left"], 0);
}

TEST_P(FieldFault, StartOrder) {
  EXPECT_EQ(paths_of(run_in_mode({"start_order"})), in_mode({{"switch", 40}}));
}

TEST_P(FieldFault, FallbackIsNotSilent) {
  const Result result = run_in_mode({"user_operator"});
  EXPECT_EQ(paths_of(result, "allreduce"), in_mode({{"switch", 1}, {"user-defined operator", 1}}));
  EXPECT_THAT(result.err, testing::HasSubstr(offloads() ? "user-defined operator" : "offload is off"));
}

// 14 counts, each with four rooted kinds at five roots and six other kinds.
TEST_P(FieldFault, SegmentEdges) {
  EXPECT_EQ(paths_of(run_in_mode({"segment_edges", 5})), in_mode({{"switch", 14 * 26}}));
}

TEST_P(FieldFault, OddMembership) {
  EXPECT_EQ(paths_of(run_in_mode({"odd_membership", 6})), in_mode({{"switch", 92}}));
}

}  // namespace
}  // namespace weir::test
