#include "tests/mpi/run_case.hpp"

namespace weir::test {
namespace {

class Standard : public InEachMode {};
INSTANTIATE_TEST_SUITE_P(Modes, Standard, each_mode, name_mode);

TEST_P(Standard, ObjectsOutliveTheirHandlesWhileInUse) {
  run_in_mode({"freed_early"});
  run_in_mode({"empty_block_type_freed"});
}

TEST_P(Standard, AFinishedCallKeepsNoDatatypeAlive) { run_in_mode({"finished_calls_let_go", 2}); }
TEST_P(Standard, BuffersMayBeMpiBottom) { run_in_mode({"absolute_addresses"}); }

// Each mismatch spoils a group, so the table fills. A call that then fails on the hosts counts as theirs.
TEST_P(Standard, ErrorsGoToTheHandlerOfTheRequestsCommunicator) {
  EXPECT_EQ(paths_of(run_in_mode({"errors_of_requests", 2})),
            in_mode({{"switch", 8}, {"group table full", 14}}));
}

TEST(Requests, PersistentAndPartitionedOnesEndInEveryWay) { run_case({"ways_to_end_a_request", 2}); }
TEST(Requests, StayActiveThroughALookAtTheirStatus) { run_case({"looking_leaves_a_request_active", 2}); }
TEST(Requests, OfCollectivesCannotBeCancelled) { run_case({"collectives_cannot_be_cancelled", 2}); }
TEST(Requests, StartInAnyOrderOnAnIntercommunicator) { run_case({"persistent_across_groups", 5}); }
TEST(Environment, NullHandlesHaveNames) { run_case({"null_handles", 1}); }
TEST(Environment, EveryRankIsRefusedAConnection) { run_case({"no_connections", 3}); }

}  // namespace
}  // namespace weir::test
