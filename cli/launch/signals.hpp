// The signals that a launcher answers, as a file descriptor. They are blocked while this exists.
#pragma once

#include <csignal>
#include <functional>
#include <optional>
#include <thread>

#include "rtl-sim/time/descriptor.hpp"

namespace weir::launch {

class Signals {
 public:
  Signals();
  ~Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;

  // Readable when a child has ended or the run must.
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }

  // Takes what is pending. Returns the first signal so far that asked for the run to end.
  std::optional<int> interruption();

  // From now on SIGINT is no interruption. A debugger needs it.
  void leave_ctrl_c_alone() { heeds_ctrl_c_ = false; }

  [[nodiscard]] const sigset_t& original_mask() const { return original_mask_; }

 private:
  sigset_t original_mask_{};
  sim::Descriptor descriptor_;
  std::optional<int> interruption_;
  bool heeds_ctrl_c_ = true;
};

// Answers an interruption on a thread of its own, while the launcher is busy and leaves `signals` alone.
class SignalWatch {
 public:
  SignalWatch(Signals& signals, std::function<void(int)> on_interruption);
  ~SignalWatch();

 private:
  sim::Descriptor stop_;
  std::jthread thread_;
};

}  // namespace weir::launch
