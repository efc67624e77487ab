#include "cli/launch/signals.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>

#include <array>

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
    if (signal.ssi_signo == SIGINT && !heeds_ctrl_c_) continue;
    if (signal.ssi_signo != SIGCHLD && !interruption_) interruption_ = signal.ssi_signo;
  }
  return interruption_;
}

SignalWatch::SignalWatch(Signals& signals, std::function<void(int)> on_interruption)
    : stop_(sim::checked(eventfd(0, EFD_CLOEXEC), "eventfd")),
      thread_([&signals, stop = stop_.get(), answer = std::move(on_interruption)] {
        std::array<pollfd, 2> sources{{{stop, POLLIN, 0}, {signals.descriptor(), POLLIN, 0}}};
        while (sources[0].revents == 0) {
          if (const std::optional<int> signal = signals.interruption()) return answer(*signal);
          poll(sources.data(), sources.size(), -1);
        }
      }) {}

SignalWatch::~SignalWatch() { eventfd_write(stop_.get(), 1); }

}  // namespace weir::launch
