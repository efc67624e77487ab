#include <csignal>

#include "tests/sweep/cluster.hpp"
#include "tests/sweep/sweeping.hpp"

namespace weir::test {
namespace {

using testing::UnorderedElementsAre;

class FullSlurm : public Sweeping {
 protected:
  FullSlurm() { prefix = cluster.exports(); }

  Cluster cluster;
};

TEST_F(FullSlurm, AJobArrayGivesTheRowsOfALocalSweep) {
  EXPECT_THAT(cluster.listeners(), testing::ElementsAre("0100007F", "0100007F"));
  const std::string arguments = "--vary n=2..4 --vary collectives=switch,mpich -- bench allreduce -m 16";
  const Result result = weir_sweep("--slurm --slurm-tasks 4 -j 2 --sbatch=--comment=mine " + arguments);
  ASSERT_EQ(result.status, 0) << result << cluster.logs();
  const std::string jobs = cluster.command("scontrol show jobs").out;
  EXPECT_THAT(jobs,
              AllOf(HasSubstr("ArrayTaskId=3"), HasSubstr("ArrayTaskThrottle=2"), HasSubstr("Comment=mine")));
  const Lines on_slurm = lines_of("out/sweep.csv");
  EXPECT_EQ(on_slurm.size(), 13);
  EXPECT_EQ(weir_sweep("--overwrite " + arguments).status, 0);
  EXPECT_EQ(lines_of("out/sweep.csv"), on_slurm);
}

TEST_F(FullSlurm, AKilledSweepFindsItsTasksAgainAndSubmitsNoneTwice) {
  const std::string arguments = "--slurm -j 1 --vary \"x=a,b,c';d\"" + job;
  folder.write("hold-b", "");
  sweep::Child first = start_sweep(arguments);
  ASSERT_TRUE(eventually([&] { return has_begun("b") || first.status(); }));
  first.signal(SIGKILL);
  first.wait();
  EXPECT_THAT(weir_sweep("--overwrite " + arguments).err, HasSubstr("still running"));

  remove("sweep.log");
  sweep::Child second = start_sweep(arguments);
  EXPECT_TRUE(eventually(
      [&] { return sweep::read_text(folder / "sweep.log").find("queue: 2") != std::string::npos; }));
  remove("hold-b");
  EXPECT_EQ(second.wait(), 0);
  EXPECT_THAT(read_file(folder / "sweep.log"), Not(HasSubstr("submitted")));
  EXPECT_THAT(lines_of("began"), UnorderedElementsAre("a", "b", "c';d"));
  EXPECT_EQ(lines_of("out/sweep.csv").size(), 4);
}

TEST_F(FullSlurm, AnInterruptionCancelsTheTasksAndTheyAreSubmittedAgain) {
  const std::string arguments = "--slurm -j 1 --vary x=a,b,c" + job;
  folder.write("hold-b", "");
  sweep::Child first = start_sweep(arguments);
  ASSERT_TRUE(eventually([&] { return has_begun("b") || first.status(); }));
  first.signal(SIGINT);
  EXPECT_EQ(first.wait(), 128 + SIGINT);
  EXPECT_TRUE(eventually([&] { return cluster.command("squeue --noheader").out.empty() && is_deserted(); }));
  remove("hold-b");

  const Result refused = weir_sweep("--sbatch=--partition=none " + arguments);
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("Invalid partition"));
  const Result resumed = weir_sweep(arguments);
  EXPECT_EQ(resumed.status, 0) << resumed;
  EXPECT_THAT(resumed.err, HasSubstr("with 2 tasks"));
  EXPECT_THAT(lines_of("began"), UnorderedElementsAre("a", "b", "b", "c"));
}

}  // namespace
}  // namespace weir::test
