#include "tests/compare/folder.hpp"

namespace weir::test {
namespace {

TEST(Replay, RepeatsAMeasuredRunToThePicosecond) {
  const Folder folder;
  const std::string options =
      "-n 3 --seed 5 --collectives mpich --set host.noise=0.1 --set link.latency=3us ";
  const Result recorded = folder.succeed("weir run --out a " + options + "$APP everything");
  EXPECT_NE(folder.succeed("weir run " + options + "$APP everything").out, recorded.out);
  EXPECT_GT(folder.json("a/summary.json")["compute_seconds"], 3e-3);

  // The second takes all its options from the first, and replays what that recorded in turn.
  for (const std::string& line :
       {"--replay a --out b " + options + "$APP everything", std::string("--replay b --out b --overwrite")}) {
    const Result again = folder.succeed("weir run " + line);
    EXPECT_EQ(again.out, recorded.out);
    EXPECT_THAT(again.err, HasSubstr("the program made the recorded calls"));
    EXPECT_EQ(folder.json("b/summary.json")["replay"]["fit"], "exact");
    for (const char* figure :
         {"simulated_seconds", "compute_seconds", "skipped_polling_seconds", "collectives", "profile"}) {
      EXPECT_EQ(folder.json("b/summary.json")[figure], folder.json("a/summary.json")[figure]) << figure;
    }
  }
}

TEST(Replay, FollowsThreadsThatTakeTurnsAndAProgramBehindAScript) {
  const Folder folder;
  const Result recorded =
      folder.succeed("weir run -n 2 --out a sh -c 'sleep 0.01; $APP threads; date >/dev/null'");
  const Result again = folder.succeed("weir run --replay a --out b");
  EXPECT_EQ(again.out, recorded.out);
  EXPECT_EQ(folder.json("b/summary.json")["replay"]["fit"], "exact");
  EXPECT_EQ(folder.json("b/summary.json")["simulated_seconds"],
            folder.json("a/summary.json")["simulated_seconds"]);
}

TEST(Replay, ScalesTheRecordedCompute) {
  const Folder folder;
  folder.succeed("weir run --out a $APP sums 3 && weir run --replay a --set host.compute_scale=2 --out b");
  EXPECT_DOUBLE_EQ(folder.json("b/summary.json")["compute_seconds"],
                   2 * folder.json("a/summary.json")["compute_seconds"].get<double>());
}

TEST(Replay, SaysWhereTheCallsDiverge) {
  const Folder folder;
  folder.succeed("weir run -n 2 --out a $APP size 1");
  for (const auto& [scenario, cause] : std::map<std::string, std::string>{
           {"sums 2", "its call 4 was MPI_Finalize, where the recording has MPI_Allreduce"},
           {"sums 4", "its call 5 was MPI_Allreduce, where the recording has MPI_Finalize"},
           {"size 2", "its call 2, MPI_Allreduce, had another size, peer or tag"}}) {
    const Result result = folder.succeed("weir run --replay a --out b --overwrite $APP " + scenario);
    EXPECT_THAT(result.err, AllOf(HasSubstr("DIVERGED"), HasSubstr("rank 0: " + cause)));
    EXPECT_EQ(folder.json("b/summary.json")["replay"]["fit"], "diverged");
    EXPECT_GT(folder.json("b/summary.json")["compute_seconds"], 1.3e-3);
  }
}

TEST(Replay, RefusesWhatItCannotReplayBeforeRunningAnything) {
  const Folder folder;
  folder.succeed("weir run -n 2 --out a $APP sums 3 && weir run --compute none --out none true");
  const std::string whole = read_file(folder / "a/compute.bursts");
  const auto refusal = [&](const std::string& options) {
    const Result result = folder.type("weir run " + options + " echo ran");
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_EQ(result.out, "");
    return result.err;
  };
  EXPECT_THAT(refusal("--replay nowhere"), HasSubstr("'nowhere' holds no summary.json"));
  EXPECT_THAT(refusal("--replay none"), HasSubstr("ran with --compute none"));
  EXPECT_THAT(refusal("--replay a -n 3"), HasSubstr("has 2 ranks, not 3"));
  EXPECT_THAT(refusal("--replay a --compute none"), HasSubstr("cannot go with --compute none"));

  std::string flipped = whole, newer = whole;
  flipped[whole.size() / 2] ^= 1;
  newer[12] = 9;
  for (const std::string& bytes : {flipped, whole.substr(0, whole.size() - 1), std::string()}) {
    folder.write("a/compute.bursts", bytes);
    EXPECT_THAT(refusal("--replay a"), HasSubstr("is damaged"));
  }
  folder.write("a/compute.bursts", newer);
  EXPECT_THAT(refusal("--replay a"), HasSubstr("has format 9"));
}

TEST(Replay, TakesAFewBytesACall) {
  const Folder folder;
  folder.succeed("weir run --out a $APP sums 1000 && weir run --out b --replay a");
  EXPECT_LT(std::filesystem::file_size(folder / "a/compute.bursts"), 1000 * 6);
  EXPECT_EQ(folder.json("b/summary.json")["simulated_seconds"],
            folder.json("a/summary.json")["simulated_seconds"]);
}

}  // namespace
}  // namespace weir::test
