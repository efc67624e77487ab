// Wrappers, gdb, --stop-after and Ctrl-C, with the real tools.
#include <csignal>

#include "tests/faults/background.hpp"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ContainsRegex;

Arguments victim(Arguments options, const std::string& deed, int number = 0) {
  options.insert(options.end(), {"--compute", "none", test_bin("victim"), deed, std::to_string(number)});
  return options;
}

std::string cause_of(const Result& result) { return result.summary.at("cause"); }

TEST(Wrapper, IsExpandedInEachRankAndLeavesTheProgramsArgumentsAlone) {
  const Result result = weir_run({"-n", "2", "--mpi", "none", "--wrapper", "env 'A=rank '$WEIR_RANK", "sh",
                                  "-c", R"(echo "$A|$0")", "it's $HOME"});
  EXPECT_THAT(result.out, AllOf(HasSubstr("rank 0|it's $HOME\n"), HasSubstr("rank 1|it's $HOME\n")))
      << result;
}

const std::string valgrind = "valgrind -q --error-exitcode=9 --read-inline-info=no";

TEST(Wrapper, ValgrindFindsNothingInASoundProgramAndChangesNoTime) {
  const Result result =
      weir_run(victim({"-n", "2", "--collectives", "switch", "--wrapper", valgrind}, "work", 2));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, weir_run(victim({"-n", "2", "--collectives", "switch"}, "work", 2)).out);
}

TEST(FullWrapper, ValgrindFindsAnOverrun) {
  const Result result = weir_run(victim({"-n", "2", "--wrapper", valgrind}, "overrun"));
  EXPECT_EQ(result.status, 9);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("Invalid read of size 4"), HasSubstr("rank 1 exited with status 9")));
}

// Its library has as much thread-local data as jemalloc.
TEST(Sanitizers, OfTheProgramItselfWork) {
  const TemporaryFolder folder;
  folder.write("local.c", "__thread char local[4000]; char* own(void) { return local; }");
  folder.write("app.c", R"(#include <mpi.h>
      int main(int count, char** words) {
        int pair[2];
        MPI_Init(0, 0);
        MPI_Comm_rank(MPI_COMM_WORLD, pair + count);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Finalize();
        return pair[count] < 0;
      })");
  const test::Setup here{.folder = folder.path()};
  const Result sound = type(
      "gcc -shared -fPIC -ftls-model=initial-exec local.c -o local.so && "
      "mpicc -fsanitize=address app.c -Wl,--no-as-needed ./local.so && weir run -n 2 ./a.out",
      here);
  EXPECT_EQ(sound.status, 0) << sound;
  EXPECT_THAT(type("weir run -n 2 ./a.out overrun", here).err, HasSubstr("stack-buffer-overflow"));
}

TEST(PacketLog, DecodesAProgramsPacketsAndChangesNoTime) {
  const TemporaryFolder folder;
  const Result plain = weir_run(victim({"-n", "3", "--collectives", "switch"}, "work", 2));
  const Result logged =
      weir_run(victim({"-n", "3", "--collectives", "switch", "--packet-log", folder / "log"}, "work", 2));
  EXPECT_EQ(logged.out, plain.out) << logged;
  const std::string log = read_file(folder / "log");
  EXPECT_EQ(std::ranges::count(log, '\n') - 1, logged.summary["fabric"]["packets"]);
  EXPECT_THAT(log, AllOf(HasSubstr("allreduce segment going up"), HasSubstr("packet from host 2")));
}

TEST(PacketLog, ThatCannotBeWrittenFailsEvenAShortRun) {
  for (const Result& result : {type("weir traffic --packet-log /dev/full -n 2 --pattern uniform"),
                               weir_run(victim({"--packet-log", "/dev/full", "-n", "2"}, "work"))}) {
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.err, HasSubstr("cannot write the packet log"));
  }
}

Result debug(Arguments options, const std::string& commands, const std::string& deed, int number = 0) {
  options.insert(options.end(),
                 {"--debugger", "gdb -nx -batch -ex 'set debuginfod enabled off' " + commands});
  return weir_run(victim(options, deed, number), {.timeout = 120s});
}

// Each pause is ten times as long as it would take for any other rank to be passed over.
TEST(Gdb, HoldsSimulatedTimeStill) {
  const Result plain = weir_run(victim({"-n", "3"}, "work", 9));
  const Result result =
      debug({"-n", "3", "--gdb", "1", "--set", "run.pass_over_after=50ms"},
            "-ex 'shell sleep 0.5' -ex 'break one_round if round == 5' -ex run "
            "-ex 'shell sleep 0.5; kill -INT $(ps -o ppid= -p $PPID)' -ex 'print round' -ex continue",
            "work", 9);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("$1 = 5\n"), HasSubstr(plain.out)));
  EXPECT_GT(result.wall_seconds, 1);
  EXPECT_EQ(result.summary["deterministic"], true);
  EXPECT_EQ(result.summary["simulated_seconds"], plain.summary["simulated_seconds"]);
}

TEST(Gdb, GetsTheRankWhereItIsStuck) {
  const Result result = debug({"-n", "6", "--gdb", "3"}, "-ex run -ex backtrace", "stray");
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.out, AllOf(HasSubstr("MPI_Recv"), ContainsRegex("stray .* at [^\n]*victim.cpp")));
  EXPECT_THAT(cause_of(result), HasSubstr("deadlock"));
}

TEST(Gdb, OptionsThatCannotWorkAreRefused) {
  for (const auto& [options, text] :
       std::map<std::string, std::string>{{"-n 2 --gdb 2", "there is no rank 2; the last is 1"},
                                          {"--debugger cgdb", "--debugger needs --gdb"},
                                          {"--gdb 0 --wrapper valgrind", "cannot go together"},
                                          {"--wrapper ' '", "the command is empty"},
                                          {"--stop-after 5", "has no unit"}}) {
    const Result result = type("weir run " + options + " true");
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(text));
  }
}

TEST(StopAfter, GivesTheSamePartialReportEveryTime) {
  const Arguments arguments = victim({"-n", "5", "--stop-after", "300us"}, "work", 1 << 30);
  const Result result = weir_run(arguments), again = weir_run(arguments);
  EXPECT_EQ(result.status, 124) << result;
  EXPECT_EQ(result.summary["simulated_seconds"], 300e-6);
  EXPECT_GT(result.summary["collectives"][0]["calls"], 10);
  EXPECT_THAT(cause_of(result),
              ContainsRegex("stopped at 300 us by --stop-after. Who waits for what:\n  ranks? 0.*: MPI_"));
  for (const char* member : {"cause", "collectives", "fabric"})
    EXPECT_EQ(result.summary[member], again.summary[member]);
}

TEST(StopAfter, StopsInTheMiddleOfATransfer) {
  const Result result = weir_run(victim({"-n", "2", "--stop-after", "100us"}, "broadcast", 16));
  EXPECT_THAT(cause_of(result), HasSubstr("ranks 0-1: MPI_Bcast")) << result;
  EXPECT_LT(result.summary["fabric"]["packets"], 4096);  // which the whole would need
}

TEST(StopAfter, ChangesNothingInARunThatEndsSooner) {
  const Result result = weir_run(victim({"-n", "3", "--stop-after", "1s"}, "work", 9));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, weir_run(victim({"-n", "3"}, "work", 9)).out);
  EXPECT_THAT(cause_of(weir_run(victim({"-n", "6", "--stop-after", "1s"}, "stray"))), HasSubstr("deadlock"));
}

TEST(CtrlC, NamesTheCommunicatorTheOperationAndTheRanksStillMissing) {
  BackgroundRun run(victim({"-n", "8"}, "stray", 1));
  run.await_start();
  kill(-run.launcher(), SIGINT);  // as the terminal does
  const Result result = run.await_end(20s);
  EXPECT_EQ(result.status, 128 + SIGINT) << result;
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("ranks 1, 7: MPI_Allreduce, for allreduce on odds"),
                    HasSubstr("rank 3: MPI_Recv, for a receive from rank 0 with tag 7"),
                    HasSubstr("rank 5: computing, or blocked outside Weir"),
                    HasSubstr("allreduce, collective 3 of odds: missing rank 3; perhaps missing rank 5\n")));
  EXPECT_THAT(run.processes(), testing::IsEmpty());
}

TEST(MissingRanks, AreNotThoseThatAreThrough) {
  for (const char* mode : {"switch", "host", "mpich"}) {
    EXPECT_THAT(cause_of(weir_run(victim({"-n", "6", "--collectives", mode}, "skip_a_reduction"))),
                testing::EndsWith("members:\n  reduce, collective 2 of MPI_COMM_WORLD: missing rank 2"));
  }
}

// The list of members is longer than a page of a rank's answer.
TEST(MissingRanks, AreFoundInALargeScatteredCommunicator) {
  EXPECT_THAT(cause_of(weir_run(victim({"-n", "150"}, "stray"))),
              testing::EndsWith("members:\n  allreduce, collective 3 of odds: missing rank 3"));
}

}  // namespace
}  // namespace weir::test
