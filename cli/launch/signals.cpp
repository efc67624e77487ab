#include "cli/launch/signals.hpp"

#include <sys/signalfd.h>

namespace weir::launch {

Signals::Signals() {
  sigset_t answered;
  sigemptyset(&answered);
  for (const int number : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&answered, number);

  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&answered, SIGHUP);  // else this runs under nohup

  signal(SIGCHLD, SIG_DFL);  // if it is ignored, children leave no status
  descriptor_ =
      sim::Descriptor(sim::checked(signalfd(-1, &answered, SFD_NONBLOCK | SFD_CLOEXEC), "signalfd"));
  sigprocmask(SIG_BLOCK, &answered, &original_mask_);
}

Signals::~Signals() {
  interruption();  // a second Ctrl-C must not cut off the report of the first
  sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

std::optional<int> Signals::interruption() {
  signalfd_siginfo signal{};
  while (read(descriptor(), &signal, sizeof signal) == sizeof signal) {
    if (signal.ssi_signo != SIGCHLD && !interruption_) interruption_ = signal.ssi_signo;
  }
  return interruption_;
}

}  // namespace weir::launch
