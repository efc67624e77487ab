// A program that a sweep has started. It is asked to end when the sweep does, however that happens.
#pragma once

#include <optional>

#include "cli/sweep/grid.hpp"

namespace weir::sweep {

class Child {
 public:
  // It has no input, and a process group of its own: a SIGKILL for the sweep's group then reaches it as a
  // SIGTERM, and it can still end all that it has started.
  Child(Arguments command, int output, int errors);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void signal(int number) const;

  // 128 + the signal, if one ended it. Kills what is left of its group.
  std::optional<int> status();
  int wait();

 private:
  std::optional<int> reap(int flags);

  int pid_;
  std::optional<int> status_;
};

}  // namespace weir::sweep
