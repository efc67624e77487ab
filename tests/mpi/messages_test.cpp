#include <numeric>

#include "tests/mpi/run_case.hpp"

namespace weir::test {
namespace {

using testing::HasSubstr;

TEST(Messages, OfAllSizesAndLayouts) { run_case({"all_sizes", 3}); }
TEST(Messages, KeepTheirOrderUnderBackPressure) { run_case({"flood", 2}); }
TEST(Messages, AreTruncatedWithAnError) { run_case({"truncation", 2}); }
TEST(Messages, AreNotStrandedByFinalize) { run_case({"early_finalize", 2}); }
TEST(Messages, Partitioned) { run_case({"partitioned", 2}); }
TEST(Windows, PutGetAndAccumulate) { run_case({"windows", 3}); }
TEST(Environment, DescribesTheSimulatedMachine) { run_case({"environment", 3}); }

TEST(Environment, AnAbortOnAnyCommunicatorEndsTheRun) {
  const Result result = attempt_case({"abort_on_part"});
  EXPECT_EQ(result.status, 7) << result;
}

TEST(Files, AreWrittenTogetherWithOffloadedCollectives) {
  const TemporaryFolder folder;
  EXPECT_GT(paths_of(run_case({.name = "files", .folder = folder.path()}))["switch"], 0);
  std::vector<int> numbers(4 * 3000);
  std::iota(numbers.begin(), numbers.end(), 0);
  EXPECT_TRUE(read_file(folder / "numbers") ==
              std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(int)));
}

// The ranks that wait alike share one line, so the text appears once.
void expect_stuck(CaseRun run, const std::string& call, const std::string& text) {
  run.keys.emplace_back("run.stuck_polls=10000");
  const Result result = attempt_case(run);
  EXPECT_NE(result.status, 0);
  const std::string cause = result.summary.at("cause");
  EXPECT_THAT(cause, HasSubstr(call));
  EXPECT_THAT(cause, HasSubstr(text));
  EXPECT_EQ(cause.find(text), cause.rfind(text)) << cause;
}

TEST(Stuck, OnMessages) {
  expect_stuck({"stuck_receive"}, "MPI_Recv", "a receive from rank 0 with tag 42 on MPI_COMM_WORLD");
  expect_stuck({"stuck_long_send"}, "MPI_Send", "a send to rank 1 with tag 3 on MPI_COMM_WORLD");
  expect_stuck({"stuck_synchronous_send"}, "MPI_Ssend", "a send to rank 2 with tag 4");
  expect_stuck({"stuck_probe"}, "MPI_Probe", "a message from any rank with tag 9 on MPI_COMM_WORLD");
  expect_stuck({"stuck_wait_some"}, "MPI_Waitsome",
               "from rank 0 with any tag on MPI_COMM_WORLD (20 of them)");
  expect_stuck({"stuck_test_loop"}, "MPI_Test", "a receive from rank 0 with tag 8");
}

TEST(Stuck, OnACollective) {
  expect_stuck({"stuck_collective"}, "MPI_Finalize", "allreduce on rows, in the switch");
  expect_stuck({"stuck_collective", 4, "mpich"}, "MPI_Allreduce", "allreduce on rows, on the hosts");
}

TEST(Stuck, OnWhatNoMessageCanEnd) {
  expect_stuck({"stuck_self"}, "MPI_Recv", "a receive from rank 0 with tag 6 on MPI_COMM_SELF");
  expect_stuck({.name = "stuck_probe", .number = 1}, "MPI_Probe", "tag 9 on MPI_COMM_SELF");
  expect_stuck({"stuck_generalized"}, "MPI_Waitall", "a generalized request");
  expect_stuck({"stuck_window"}, "MPI_Win_start", "MPI_Win_start");
}

}  // namespace
}  // namespace weir::test
