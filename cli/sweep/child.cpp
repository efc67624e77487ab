#include "cli/sweep/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstring>

#include "rtl-sim/time/descriptor.hpp"

namespace weir::sweep {
namespace {

[[noreturn]] void become(Arguments& command, pid_t parent, int output, int errors) {
  constexpr int cannot_run = 127;
  setpgid(0, 0);
  std::signal(SIGTERM, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) _exit(cannot_run);

  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  execvp(words[0], words.data());
  dprintf(STDERR_FILENO, "cannot run %s: %s\n", words[0], std::strerror(errno));
  _exit(cannot_run);
}

}  // namespace

Child::Child(Arguments command, int output, int errors) {
  const pid_t parent = getpid();
  pid_ = sim::checked(fork(), "cannot start a process");
  if (pid_ == 0) become(command, parent, output, errors);
}

Child::~Child() {
  signal(SIGTERM);
  wait();
}

void Child::signal(int number) const {
  if (!status_) kill(pid_, number);
}

std::optional<int> Child::status() { return reap(WNOHANG); }

int Child::wait() { return reap(0).value_or(1); }

// Until it is reaped, no other group can have its number.
std::optional<int> Child::reap(int flags) {
  siginfo_t end{};
  if (status_ || waitid(P_PID, pid_, &end, WEXITED | WNOWAIT | flags) != 0 || end.si_pid == 0) return status_;
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
  status_ = end.si_status + (end.si_code == CLD_EXITED ? 0 : 128);
  return status_;
}

}  // namespace weir::sweep
