#include "cli/profile/database.hpp"
#include "tests/cli/weir.hpp"

namespace weir::test {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using testing::ElementsAre;

constexpr double ms = 1e-3, us = 1e-6, ps = 1e-12;

// A run of `profiled` with --compute none, and its profile.
class Profiled {
 public:
  explicit Profiled(const std::string& options, const std::string& scenario, int status = 0,
                    const std::string& argument = "")
      : result(type(
            "weir run --compute none --out . " + options + " \"$PROGRAM\" " + scenario + " \"$ARGUMENT\"",
            {.environment = {{"PROGRAM", test_bin("profiled")}, {"ARGUMENT", argument}},
             .folder = folder.path()})) {
    EXPECT_EQ(result.status, status) << result;
  }

  Rows rows(const std::string& sql) const {
    return profile::Database(folder / "profile.sqlite", profile::Database::Access::read).prepare(sql).rows();
  }

  double number(const std::string& sql) const { return std::stod(rows(sql).at(0).at(0)); }

  double sum(const std::string& column, const std::string& communicator, int rank) const {
    return number("SELECT total(" + column +
                  ") FROM calls JOIN communicators ON communicator = id WHERE name = '" + communicator +
                  "' AND rank = " + std::to_string(rank));
  }

  nlohmann::json json(const std::string& file) const {
    return nlohmann::json::parse(read_file(folder / file));
  }

  const TemporaryFolder folder;
  const Result result;
};

TEST(Profile, SplitsCollectivesIntoWaitingForLateRanksAndTransfer) {
  for (const std::string mode : {"switch", "host", "mpich"}) {
    const Profiled run("-n 3 --set manager.latency=1us --collectives " + mode, "late_ranks");
    for (const char* form : {"blocking", "waited", "polled", "persistent"}) {
      for (int rank = 0; rank < 3; ++rank) {
        SCOPED_TRACE(mode + " " + form + " " + std::to_string(rank));
        EXPECT_NEAR(run.sum("waiting_seconds", form, rank), 3 * (2 - rank) * ms, 15 * us);
        EXPECT_THAT(run.sum("transfer_seconds", form, rank),
                    AllOf(testing::Gt(0.1 * us), testing::Lt(50 * us)));
        EXPECT_EQ(run.sum("operations", form, rank), 3);
        EXPECT_EQ(run.sum("bytes", form, rank), 3 * 12);
      }
    }
    const Rows paths = run.rows(
        "SELECT DISTINCT operation, size_up_to, path, reason != '' FROM calls WHERE kind = 'collective' AND "
        "function != 'MPI_Allreduce_init'");
    EXPECT_THAT(paths, ElementsAre(mode == "switch" ? Rows::value_type{"allreduce", "16", "switch", "0"}
                                                    : Rows::value_type{"allreduce", "16", "host", "1"}));
  }
}

TEST(Profile, AccountsForAllOfEachRanksTime) {
  const Profiled run("-n 3 --set host.clock_read=1ns", "late_ranks");
  for (int rank = 0; rank < 3; ++rank) {
    const std::string where = " WHERE rank = " + std::to_string(rank);
    const double outside_mpi = 12 * rank * ms + (rank == 0 ? 1000 * ps : 0);
    EXPECT_NEAR(run.number("SELECT total(seconds) FROM calls" + where) + outside_mpi,
                run.number("SELECT seconds FROM ranks" + where), ps);
  }
}

TEST(Profile, FindsTheLatePeerOfAMessageHoweverItIsAwaited) {
  const Profiled run("-n 2", "late_peer");
  for (const char* way :
       {"recv", "mprobe", "persistent", "testall", "sendrecv", "long", "synchronous", "tardy"}) {
    SCOPED_TRACE(way);
    EXPECT_NEAR(run.sum("waiting_seconds", way, 0), ms, 5 * us);
    EXPECT_LT(run.sum("transfer_seconds", way, 0), 15 * us);
    EXPECT_EQ(run.sum("waiting_seconds", way, 1), 0);
    for (const int rank : {0, 1})
      EXPECT_EQ(run.sum("bytes", way, rank), way == std::string("long") ? 65536 : 100);
  }
  for (const char* way : {"eager", "prompt"}) EXPECT_LT(run.sum("seconds", way, 0), 5 * us) << way;
  EXPECT_EQ(run.number("SELECT sum(calls) FROM calls WHERE function = 'MPI_Waitall' AND rank = 0"), 2);
}

TEST(Profile, CostsNoSimulatedTime) {
  for (const std::string scenario : {"late_ranks", "late_peer"}) {
    EXPECT_EQ(type("weir run --compute none -n 2 '" + test_bin("profiled") + "' " + scenario).out,
              Profiled("-n 2 --trace", scenario).result.out);
  }
}

TEST(Ceiling, IsTheTimeOfTheSameProgramWithoutItsCollectives) {
  const Profiled bare("-n 8", "relay", 0, "without");
  const double without = bare.number("SELECT simulated_seconds FROM run");
  EXPECT_EQ(bare.number("SELECT free_collectives_seconds FROM run"), without);
  for (const std::string mode : {"switch", "host", "mpich"}) {
    const Profiled run("-n 8 --collectives " + mode, "relay");
    EXPECT_GT(run.number("SELECT simulated_seconds FROM run"), 2 * without);
    EXPECT_NEAR(run.number("SELECT free_collectives_seconds FROM run"), without, 0.03 * without) << mode;
    EXPECT_NEAR(run.json("summary.json")["profile"]["free_collectives_seconds"],
                run.number("SELECT free_collectives_seconds FROM run"), ps);
  }
}

TEST(Ceiling, KeepsLoadImbalanceAndPromisesNothingForHiddenCollectives) {
  EXPECT_NEAR(Profiled("-n 3", "late_ranks").number("SELECT free_collectives_seconds FROM run"), 24 * ms,
              50 * us);
  EXPECT_NEAR(Profiled("-n 4", "overlapped").number("SELECT free_collectives_seconds FROM run"), 10 * ms,
              10 * us);
}

TEST(Ceiling, LeavesOutTheWorkThatTestsDoForCollectives) {
  for (const std::string mode : {"switch", "host", "mpich"}) {
    const Profiled run("-n 4 --collectives " + mode, "buckets");
    EXPECT_NEAR(run.number("SELECT free_collectives_seconds FROM run"), 8 * 50 * us, 5 * us) << mode;
  }
}

TEST(Profile, KnowsACommunicatorAsOneAcrossRanksAndKeepsItsNameAsText) {
  const std::string name = "x'); DROP TABLE totals;--\"\\<\n";
  const Profiled run("-n 6 --trace", "communicators", 0, name + "\xff");
  const std::string kept = name + "\xef\xbf\xbd";
  EXPECT_EQ(run.rows("SELECT name, size, members, made_by, count(*) FROM communicators WHERE NOT is_inter "
                     "GROUP BY 1, 2, 3, 4 ORDER BY 1"),
            (Rows{{"MPI_COMM_WORLD", "6", "0-5", "MPI_Init", "1"},
                  {"brief", "6", "0-5", "MPI_Comm_dup", "50"},
                  {"odd", "3", "5,3,1", "MPI_Comm_split", "1"},
                  {kept, "3", "4,2,0", "MPI_Comm_split", "1"}}));
  EXPECT_EQ(
      run.rows("SELECT count(*), count(DISTINCT rank % 2) FROM members JOIN communicators ON communicator = "
               "id WHERE name = 'across' GROUP BY id, side"),
      (Rows{{"3", "1"}, {"3", "1"}}));
  const nlohmann::json events = run.json("trace.json")["traceEvents"];
  EXPECT_EQ(std::ranges::count_if(events,
                                  [&](const nlohmann::json& event) {
                                    return event["name"] == "MPI_Allreduce" &&
                                           event["args"]["communicator_name"] == kept;
                                  }),
            3);
}

TEST(Profile, HasTheLinksTheirLoadAndTheTrees) {
  const Profiled run("-n 20 --collectives switch", "overlapped");
  const double hosts = run.number("SELECT count(*) FROM hosts");
  EXPECT_EQ(run.json("summary.json")["network"]["hosts"], hosts);
  EXPECT_EQ(run.number("SELECT sum(packets) FROM links"), run.json("summary.json")["fabric"]["packets"]);

  // Each host sends ten vectors of 64 KiB at 12.5 GB/s, and a little more.
  const double least = 10 * 65536 / 12.5e9 / run.number("SELECT simulated_seconds FROM run");
  EXPECT_EQ(run.number("SELECT count(*) FROM links WHERE from_kind = 'host' AND use / " +
                       std::to_string(least) + " BETWEEN 1 AND 1.1"),
            20);

  // A tree joins its members' hosts by links, and has one node more than it has edges.
  EXPECT_EQ(run.rows("SELECT size, members, installed FROM trees"), (Rows{{"20", "0-19", "1"}}));
  EXPECT_EQ(
      run.number("SELECT count(*) FROM tree_edges JOIN ranks ON child_kind = 'host' AND child_id = host"),
      20);
  EXPECT_EQ(
      run.number(
          "SELECT count(*) FROM tree_edges JOIN links ON (from_kind, from_id, from_port, to_kind, to_id) = "
          "(parent_kind, parent_id, parent_port, child_kind, child_id)"),
      20 + run.number("SELECT count(DISTINCT parent_id) FROM tree_edges") - 1);
}

TEST(Profile, SurvivesACrash) {
  const Profiled run("-n 2 --trace", "crash", 137);
  EXPECT_EQ(run.number("SELECT sum(operations) FROM calls WHERE operation = 'allreduce'"), 10);
  EXPECT_EQ(run.rows("SELECT unfinished_call FROM ranks"), (Rows{{"MPI_Recv"}, {""}}));
  EXPECT_NEAR(run.number("SELECT waiting_seconds FROM calls WHERE function = 'MPI_Recv'"), ms, 5 * us);
  EXPECT_GT(run.json("trace.json")["traceEvents"].size(), 10);
}

TEST(Profile, LosesNothingWhenItsQueuesFill) {
  const std::string count = "SELECT sum(operations) FROM calls WHERE operation = 'allreduce'";
  EXPECT_EQ(Profiled("-n 1", "many", 0, "200000").number(count), 200000);
  EXPECT_EQ(Profiled("-n 2", "many", 0, "3000").number(count), 6000);
}

TEST(Profile, IsTheSameOnEveryRun) {
  const std::string all = "SELECT * FROM calls ORDER BY 1, 2, 3, 4, 5, 6, 7, 8, 9";
  EXPECT_EQ(Profiled("-n 8", "relay").rows(all), Profiled("-n 8", "relay").rows(all));
}

TEST(Trace, HasSlicesThatNeverOverlapAndAnArrowForEachMessage) {
  const Profiled run("-n 2 --trace", "late_peer");
  const nlohmann::json trace = run.json("trace.json");
  std::map<int, double> drawn_until;
  std::map<std::string, int> phases;
  for (const nlohmann::json& event : trace["traceEvents"]) {
    ++phases[event["ph"]];
    if (event["ph"] != "X") continue;
    EXPECT_GE(event["ts"].get<double>() + 1e-6, drawn_until[event["tid"]]) << event;
    drawn_until[event["tid"]] = event["ts"].get<double>() + event["dur"].get<double>();
  }
  EXPECT_EQ(phases["s"], 11);
  EXPECT_EQ(phases["f"], 11);
  EXPECT_NEAR(drawn_until[1] * us, run.number("SELECT seconds FROM ranks WHERE rank = 0"), 0.002 * us);
  EXPECT_THAT(type("weir run --trace true").err, HasSubstr("--trace needs --out"));
}

TEST(Profile, ThatCannotBeWrittenStopsNeitherTheRunNorItsSummary) {
  const TemporaryFolder folder;
  folder.write("profile.sqlite.partial/in the way", "");
  const Result result =
      type("weir run -n 2 --out . '" + test_bin("profiled") + "' many 3000", {.folder = folder.path()});
  EXPECT_EQ(result.status, 1);
  EXPECT_NE(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("cannot write ./profile.sqlite"));
  EXPECT_EQ(nlohmann::json::parse(read_file(folder / "summary.json"))["exit_status"], 0);
}

}  // namespace
}  // namespace weir::test
