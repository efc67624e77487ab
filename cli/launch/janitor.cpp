#include "cli/launch/janitor.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <glob.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <random>
#include <span>
#include <thread>

#include "cli/launch/process_table.hpp"
#include "driver/clock/run_protocol.hpp"

namespace weir::launch {

Janitor::Janitor(const std::vector<std::string>& unfinished)
    : tag_(fmt::format("{:0{}x}", std::random_device()(), driver::run_tag_length)) {
  std::array<int, 2> ends{};
  sim::checked(pipe2(ends.data(), O_CLOEXEC), "pipe");
  const sim::Descriptor theirs(ends[0]);
  // Not on a standard stream that was closed, where what the launcher prints would reach the janitor.
  lifeline_ =
      sim::Descriptor(sim::checked(fcntl(sim::Descriptor(ends[1]).get(), F_DUPFD_CLOEXEC, 3), "fcntl"));
  pid_ = sim::checked(fork(), "cannot start a process");
  if (pid_ == 0) {
    lifeline_ = {};
    serve(theirs.get(), unfinished);
  }
}

void Janitor::serve(int lifeline, const std::vector<std::string>& unfinished) const {
  prctl(PR_SET_NAME, "weir-janitor");
  setpgid(0, 0);  // a signal to the whole group must not take it along
  for (char nothing = 0; read(lifeline, &nothing, 1) < 0 && errno == EINTR;) continue;

  // A process shows no environment in the middle of an exec, so one look that finds none is not enough.
  constexpr int most_rounds = 100, enough_empty = 3;
  for (int round = 0, empty = 0; round < most_rounds && empty < enough_empty; ++round) {
    empty = kill_tagged() ? 0 : empty + 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  remove_shared_files();
  for (const std::string& file : unfinished) unlink(file.c_str());
  _exit(0);
}

bool Janitor::kill_tagged() const {
  const std::vector<pid_t> found = processes_with(fmt::format("{}={}", driver::run_tag_variable, tag_));
  for (const pid_t process : found) kill(process, SIGKILL);
  return !found.empty();
}

void Janitor::remove_shared_files() const {
  glob_t found{};
  glob(fmt::format("{{/dev/shm,/tmp}}/{}{}*", driver::shared_file_prefix, tag_).c_str(), GLOB_BRACE, nullptr,
       &found);
  for (const char* file : std::span(found.gl_pathv, found.gl_pathc)) unlink(file);
  globfree(&found);
}

bool Janitor::has_died(pid_t child) {
  if (child != pid_) return false;
  pid_ = 0;
  return true;
}

void Janitor::dismiss() {
  if (lifeline_.get() < 0) return;
  remove_shared_files();
  if (pid_ != 0 && kill(pid_, SIGKILL) == 0) waitpid(std::exchange(pid_, 0), nullptr, 0);
  lifeline_ = {};
}

}  // namespace weir::launch
