// The signals that a launcher answers, as a file descriptor. They are blocked while this exists.
#pragma once

#include <csignal>
#include <optional>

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

  [[nodiscard]] const sigset_t& original_mask() const { return original_mask_; }

 private:
  sigset_t original_mask_{};
  sim::Descriptor descriptor_;
  std::optional<int> interruption_;
};

}  // namespace weir::launch
