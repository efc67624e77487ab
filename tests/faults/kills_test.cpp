// Runs that are killed, and runs that have neighbours.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <random>
#include <thread>

#include "cli/launch/process_table.hpp"
#include "tests/faults/background.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// MPICH's, with or without a run's tag. Those of other tests' runs come and go.
std::set<std::string> shared_files() {
  std::set<std::string> files;
  for (const char* folder : {"/dev/shm", "/tmp"}) {
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (testing::Value(entry.path().filename().string(),
                         testing::MatchesRegex("(weir[0-9a-f]{8}|weir_window_|mpich_shar_tmp).*")))
        files.insert(entry.path());
    }
  }
  return files;
}

std::vector<pid_t> ranks_of(const BackgroundRun& run) {
  std::vector<pid_t> found = run.processes();
  std::erase_if(found, [](pid_t process) {
    std::error_code gone;
    return fs::read_symlink("/proc/" + std::to_string(process) + "/exe", gone).filename() != "victim";
  });
  return found;
}

void expect_nothing_left(const BackgroundRun& run, const std::set<std::string>& files_before) {
  EXPECT_TRUE(comes_true([&] { return run.processes().empty(); }, 5s));
  EXPECT_THAT(run.results(), testing::Each(Not(testing::EndsWith(".partial"))));
  for (const std::string& file : shared_files()) {
    EXPECT_TRUE(files_before.contains(file) || comes_true([&] { return !fs::exists(file); }, 5s)) << file;
  }
}

// Half of the moments fall in the start, and the others among collectives, messages and shared windows.
void kill_at_random(unsigned seed) {
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  std::mt19937 random(seed);
  const bool kills_simulator = seed % 2 == 0, is_wrapped = seed / 2 % 2 == 0;
  Arguments arguments{"-n", "6", "--ppn", random() % 2 == 0 ? "1" : "3"};
  // A helper that has left its family and its process group, and a rank two shells down.
  if (is_wrapped)
    arguments.insert(arguments.end(),
                     {"sh", "-c", R"((setsid tail -f /dev/null &); sh -c '"$@"; exit' sh "$@"; exit)", "sh"});
  arguments.insert(arguments.end(), {test_bin("victim"), "work_for_ever"});

  const std::set<std::string> files_before = shared_files();
  BackgroundRun run(arguments);
  if (random() % 2 == 0) run.await_start();
  std::this_thread::sleep_for(std::chrono::microseconds(random() % 80'000));
  std::vector<pid_t> targets{run.launcher()};
  ASSERT_TRUE(kills_simulator || comes_true([&] { return !(targets = ranks_of(run)).empty(); }, 60s));
  kill(targets[random() % targets.size()], SIGKILL);

  const auto killed = std::chrono::steady_clock::now();
  const Result result = run.await_end(5s);
  EXPECT_EQ(result.status, 128 + SIGKILL) << result;
  if (!kills_simulator) {
    EXPECT_THAT(result.err, HasSubstr("ended early: rank "));
  }
  EXPECT_TRUE(comes_true([&] { return run.processes().empty(); }, 5s));
  EXPECT_LT(std::chrono::steady_clock::now() - killed, 5s);
  expect_nothing_left(run, files_before);
}

TEST(Kills, EndTheRunAndLeaveNothing) {
  for (unsigned seed = 0; seed < 8; ++seed) kill_at_random(seed);
}

TEST(FullKills, EndTheRunAndLeaveNothing) {
  for (unsigned seed = 100; seed < 300; ++seed) kill_at_random(seed);
}

TEST(Kills, LeaveNoFileOfSharedMemoryThatMpichHadYetToRemove) {
  for (const std::string target : {"rank", "simulator", "group"}) {
    BackgroundRun run({"-n", "2", "--ppn", "2", test_bin("victim"), "leave_a_shared_file"});
    run.await_start();
    const std::string out = run.out();
    EXPECT_THAT(out, testing::StartsWith("tagged\n"));
    const std::size_t start = out.find('/');
    const std::string file = out.substr(start, out.find('\n', start) - start);
    ASSERT_TRUE(fs::exists(file));
    kill(target == "rank"    ? ranks_of(run).at(0)
         : target == "group" ? -run.launcher()
                             : run.launcher(),
         SIGKILL);
    EXPECT_TRUE(comes_true([&] { return !fs::exists(file); }, 5s)) << target;
  }
}

Result work() {
  return weir_run({"-n", "6", "--ppn", "2", "--compute", "none", test_bin("victim"), "work", "100"});
}

TEST(Neighbours, DoNotDisturbEachOtherEvenWhenOneIsKilled) {
  const Result alone = work();
  ASSERT_THAT(alone.out, HasSubstr("done at")) << alone;
  BackgroundRun survivor({"-n", "4", "--ppn", "2", test_bin("victim"), "work_for_ever"});
  BackgroundRun doomed({"-n", "4", "--ppn", "2", test_bin("victim"), "work_for_ever"});
  survivor.await_start();
  doomed.await_start();
  std::array twins{std::async(std::launch::async, work), std::async(std::launch::async, work)};
  kill(doomed.launcher(), SIGKILL);
  for (std::future<Result>& twin : twins) EXPECT_EQ(twin.get().out, alone.out);
  EXPECT_TRUE(comes_true([&] { return doomed.processes().empty(); }, 5s));
  EXPECT_EQ(ranks_of(survivor).size(), 4);
}

bool opens_as(uid_t user, const std::string& file) {
  const pid_t child = fork();
  if (child == 0) _exit(setgid(user) == 0 && setuid(user) == 0 && open(file.c_str(), O_RDWR) >= 0 ? 0 : 1);
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

// The run's memory, doorbell and sockets have no name. The only way to them is through /proc.
TEST(Neighbours, OfAnotherUserCannotAttach) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can become another user";
  constexpr uid_t nobody = 65534;
  BackgroundRun run({"-n", "2", test_bin("victim"), "work_for_ever"});
  run.await_start();
  unsigned memories = 0;
  const std::string sockets = read_file("/proc/net/unix");
  for (const pid_t process : run.processes()) {
    for (const auto& entry : fs::directory_iterator("/proc/" + std::to_string(process) + "/fd")) {
      std::error_code closed;
      const std::string target = fs::read_symlink(entry, closed);
      if (target.starts_with("/memfd:weir")) {
        ++memories;
        EXPECT_TRUE(opens_as(0, entry.path()));
        EXPECT_FALSE(opens_as(nobody, entry.path()));
      } else if (target.starts_with("socket:[") && std::stoi(entry.path().filename()) > STDERR_FILENO) {
        // A socket that can be connected to has its address after its number.
        EXPECT_THAT(sockets, HasSubstr(' ' + target.substr(8, target.size() - 9) + '\n'));
      }
    }
  }
  EXPECT_GE(memories, 3);
}

}  // namespace
}  // namespace weir::test
