// Weir's host algorithms under MPI, the choice among them, and ranks that share a host.
#include <set>

#include "tests/mpi/run_case.hpp"

namespace weir::test {
namespace {

using testing::_;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

std::set<std::string> algorithms_of(const Result& result, const std::string& name) {
  std::set<std::string> algorithms;
  for (const nlohmann::json& row : result.summary.at("collectives")) {
    if (row["name"] == name) algorithms.insert(row["algorithm"].get<std::string>());
  }
  return algorithms;
}

// Runs a case under a rule for each of some collectives, and checks that each was kept.
void expect_kept(CaseRun run, const std::vector<std::string>& collectives, const std::string& choice,
                 const std::string& more = "") {
  std::string rules = "collectives.rules=";
  for (const std::string& name : collectives)
    rules.append(name).append(" ").append(choice).append(more).append(";");
  run.keys.push_back(rules);
  const Result result = run_case(run);
  for (const std::string& name : collectives)
    EXPECT_THAT(algorithms_of(result, name), ElementsAre(choice)) << name;
}

void expect_each_right(const CaseRun& run, const std::string& parameters) {
  const std::map<std::string, std::vector<std::string>> choices{
      {"k-nomial radix=3",
       {"bcast", "reduce", "allreduce", "gather", "scatter", "allgather", "allgatherv", "reduce_scatter"}},
      {"multiplying radix=3", {"bcast", "allreduce", "allgather", "allgatherv"}},
      {"k-ring radix=2", {"bcast", "allreduce", "allgather", "allgatherv"}},
      {"circulant radix=2",
       {"reduce", "allreduce", "gather", "scatter", "allgather", "reduce_scatter_block"}},
      {"dividing radix=2", {"bcast", "reduce", "allreduce"}},
      {"twin-tree", {"bcast", "reduce"}},
      {"ring", {"reduce_scatter"}},
      {"pairwise", {"reduce_scatter"}},
      {"dissemination radix=3", {"barrier"}}};
  for (const auto& [choice, collectives] : choices) expect_kept(run, collectives, choice, parameters);
}

TEST(Algorithms, EachIsRightInSegmentsAndPieces) {
  expect_each_right({.name = "all_kinds", .ranks = 5, .number = 7}, " segment=12 piece=8");
}

TEST(FullAlgorithms, EachIsRightWithLongMessages) {
  expect_each_right(
      {.name = "all_kinds", .ranks = 5, .keys = {standard_switch, "run.engine=fast"}, .number = 3000},
      " piece=0");
}

TEST(Algorithms, AlltoallsTakeAnyLayout) {
  for (const char* choice : {"pairwise radix=2", "bruck radix=2", "bruck radix=3", "two-phase radix=3"}) {
    expect_kept({.name = "exchanges", .ranks = 7, .number = 10}, {"alltoall", "alltoallv", "alltoallw"},
                choice);
  }
}

// A high overhead makes bundles pay on few ranks. Blocks of 1 and 2 ints are all short, those of 10 and 20
// mixed, and those of 30 and 60 long.
TEST(Algorithms, AnAlltoallvVotesOnBundles) {
  for (const int ranks_per_host : {1, 2}) {
    for (const int number : {1, 10, 30}) {
      const Result result = run_case({.name = "exchanges",
                                      .ranks = 12,
                                      .mode = "auto",
                                      .keys = {standard_switch, "run.engine=fast", "host.overhead=2us"},
                                      .number = number,
                                      .ranks_per_host = ranks_per_host});
      EXPECT_THAT(algorithms_of(result, "alltoallv"), ElementsAre(StartsWith("pairwise or ")));
      EXPECT_THAT(algorithms_of(result, "alltoallw"), ElementsAre(StartsWith("pairwise radix")));
    }
  }
}

class Exchanges : public InEachMode {};
INSTANTIATE_TEST_SUITE_P(, Exchanges, all_modes, name_mode);

TEST_P(Exchanges, LeaveGapsAlone) { run_in_mode({.name = "exchanges", .ranks = 5, .number = 1500}); }

TEST_P(Exchanges, OperatorsThatDoNotCommuteKeepRankOrder) {
  for (const int block : {1, 400}) run_in_mode({.name = "ordered", .ranks = 7, .number = block});
}

TEST(Algorithms, ARuleThatWouldReorderOperandsIsPassedOver) {
  const Result result =
      run_case({.name = "ordered",
                .ranks = 5,
                .keys = {"collectives.rules=allreduce circulant; allreduce k-nomial radix=4"},
                .number = 2});
  EXPECT_THAT(algorithms_of(result, "allreduce"), ElementsAre("k-nomial radix=4"));
}

TEST(Algorithms, UnequalLengthsAreAnError) {
  for (const int number : {0, 1}) {
    const Result result =
        attempt_case({.name = "unequal_lengths", .ranks = 2, .mode = "host", .number = number});
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr(number == 0 ? "fewer than the 12 bytes" : "more than the 4 bytes"));
  }
}

TEST(Rules, OfACommunicatorBeatThoseOfThePlatform) {
  const Result result =
      run_case({.name = "hints", .mode = "auto", .keys = {"collectives.rules=allreduce k-ring radix=2"}});
  EXPECT_THAT(algorithms_of(result, "allreduce"),
              ElementsAre("k-nomial radix=3", "k-ring radix=2", "mpich", "tree"));
  EXPECT_EQ(paths_of(result), (Paths{{"a rule says so", 3}, {"switch", 1}}));
}

TEST(Rules, ApplyToACallThatWasMadeBefore) {
  const Result result = run_case({"repeats"});
  EXPECT_EQ(paths_of(result), (Paths{{"switch", 6}, {"a rule says so", 6}}));
  EXPECT_EQ(result.summary["fabric"]["groups_left"], 0);
}

TEST(Rules, DoNotOverrideAModeThatOffloadsNothing) {
  EXPECT_EQ(paths_of(run_case({.name = "hints", .mode = "host"})), (Paths{{"offload is off", 4}}));
  EXPECT_THAT(algorithms_of(run_case({.name = "hints", .mode = "mpich"}), "allreduce"), ElementsAre("mpich"));
}

TEST(Rules, BadOnesAreRefusedByName) {
  run_case({"bad_hints"});
  const Result result = attempt_case({.name = "hints", .keys = {"collectives.rules=allreduce 4K:1 switch"}});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err,
              HasSubstr("collectives.rules: the rule 'allreduce 4K:1 switch': the range 4K:1 is empty"));
}

// Between two ranks, a block of a gather need not wait for the switch's wave down.
TEST(Auto, TakesTheHostsWhereTheyAreFasterUnlessTheCallCanOverlap) {
  const Paths paths =
      paths_of(run_case({.name = "all_kinds", .ranks = 2, .mode = "auto", .number = 2}), "gather");
  EXPECT_EQ(paths, (Paths{{"switch", 4}, {"the hosts are faster", 2}}));
}

TEST(SharedHosts, HaveOneNameAndOneMemory) {
  const Result result = run_case({.name = "hosts", .ranks = 8, .number = 3, .ranks_per_host = 3});
  EXPECT_THAT(paths_of(result), ElementsAre(Pair("only one host", _)));
  run_case({.name = "hosts", .ranks = 2, .number = 1});
}

TEST(SharedHosts, CarryMessagesAndWindows) {
  for (const char* name : {"all_sizes", "windows"}) run_case({.name = name, .ranks = 3, .ranks_per_host = 2});
}

TEST(SharedHosts, CombineInEachWayWhenRanksAreInterleaved) {
  for (const std::string sharing : {"leaders", "slices", "lanes"}) {
    for (const char* mode : {"switch", "host"}) {
      const Result result = run_case({.name = "interleaved",
                                      .ranks = 8,
                                      .mode = mode,
                                      .keys = {"collectives.rules=all auto segment=100 sharing=" + sharing},
                                      .number = 30,
                                      .ranks_per_host = 3});
      EXPECT_THAT(
          algorithms_of(result, "allreduce"),
          Contains(mode == std::string("host") ? HasSubstr("sharing=" + sharing) : HasSubstr("tree")));
    }
  }
}

// Each row has the most calls of any rank, so the rows add up only if the ranks agree.
TEST(SharedHosts, AllRanksHearOfARefusal) {
  const Result result =
      run_case({.name = "all_kinds",
                .ranks = 7,
                .keys = {"switch.groups=1", "manager.idle_time=1s", "collectives.rules=all auto segment=64"},
                .number = 40,
                .ranks_per_host = 3});
  EXPECT_EQ(paths_of(result), (Paths{{"switch", 40}, {"group table full", 20}}));
  EXPECT_THAT(algorithms_of(result, "barrier"), ElementsAre(StartsWith("dissemination"), "tree"));
}

TEST(SharedHosts, AllRanksHearOfAMismatch) {
  run_case({.name = "mismatch_of_hosts", .ranks = 5, .ranks_per_host = 2});
}

}  // namespace
}  // namespace weir::test
