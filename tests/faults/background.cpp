#include "tests/faults/background.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "cli/launch/process_table.hpp"

namespace weir::test {

using namespace std::chrono_literals;

bool comes_true(const std::function<bool()>& claim, std::chrono::seconds within) {
  const auto deadline = std::chrono::steady_clock::now() + within;
  while (!claim()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(10ms);
  }
  return true;
}

BackgroundRun::BackgroundRun(const Arguments& arguments) {
  Arguments words{bin("weir"), "run", "--out", folder_ / "results"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const std::array streams{folder_.write("in", ""), folder_.write("out", ""), folder_.write("err", "")};

  launcher_ = fork();
  if (launcher_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (launcher_ > 0) return;
  setpgid(0, 0);
  signal(SIGINT, SIG_DFL);
  putenv(mark_.data());
  for (int stream = 0; stream < 3; ++stream)
    dup2(open(streams[stream].c_str(), O_RDWR | O_APPEND | O_CLOEXEC), stream);
  execv(pointers[0], pointers.data());
  _exit(127);
}

BackgroundRun::~BackgroundRun() {
  if (!has_ended_ && kill(launcher_, SIGKILL) == 0) waitpid(launcher_, nullptr, 0);
  if (comes_true([&] { return processes().empty(); }, 5s)) return;
  for (const pid_t process : processes()) kill(process, SIGKILL);
}

std::vector<pid_t> BackgroundRun::processes() const { return launch::processes_with(mark_); }

void BackgroundRun::await_start() const {
  if (!comes_true([&] { return out().find("started\n") != std::string::npos; }, 60s))
    throw std::runtime_error("the program did not start: " + read_file(folder_ / "err"));
}

Result BackgroundRun::await_end(std::chrono::seconds within) {
  int status = 0;
  has_ended_ = comes_true([&] { return waitpid(launcher_, &status, WNOHANG) == launcher_; }, within);
  Result result{-1, out(), read_file(folder_ / "err")};
  if (has_ended_) result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (results().contains("summary.json"))
    result.summary = nlohmann::json::parse(read_file(folder_ / "results/summary.json"), nullptr, false);
  return result;
}

std::set<std::string> BackgroundRun::results() const {
  std::set<std::string> names;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder_ / "results", missing))
    names.insert(entry.path().filename());
  return names;
}

}  // namespace weir::test
