// Gives every run of a comparison the same standard input.
#pragma once

#include <poll.h>

#include <filesystem>

#include "rtl-sim/time/descriptor.hpp"

namespace weir::cli {

// It reads only as far as a run's pipe takes, so an input that never ends, or never comes, holds nothing up.
class SharedInput {
 public:
  // What has been read is kept in `file`.
  explicit SharedInput(const std::filesystem::path& file);

  // Starts from the beginning, with a new pipe.
  void rewind();

  // In the run's process: makes that pipe the standard input.
  void connect();

  // What to poll for, and what to do when it has come. The descriptor is -1 if there is nothing.
  [[nodiscard]] pollfd awaited() const;
  void pass_on();

 private:
  bool has_ended_;
  sim::Descriptor copy_, read_end_, write_end_;
  off_t kept_ = 0, passed_ = 0;
};

}  // namespace weir::cli
