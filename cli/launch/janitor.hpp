// A launcher that is killed cannot clean up. This small process waits for that, and then does.
#pragma once

#include <string>
#include <vector>

#include "rtl-sim/time/descriptor.hpp"

namespace weir::launch {

class Janitor {
 public:
  // `unfinished` are files that are of no use unless the launcher lives to finish them.
  explicit Janitor(const std::vector<std::string>& unfinished);
  ~Janitor() { dismiss(); }
  Janitor(const Janitor&) = delete;
  Janitor& operator=(const Janitor&) = delete;

  // It finds the run's processes by this, in their environment.
  [[nodiscard]] const std::string& tag() const { return tag_; }

  // Whether this child, which has been waited for, was the janitor.
  bool has_died(pid_t child);

  // Once the ranks are dead. It removes the files of shared memory that they left.
  void dismiss();

 private:
  [[noreturn]] void serve(int lifeline, const std::vector<std::string>& unfinished) const;
  [[nodiscard]] bool kill_tagged() const;
  void remove_shared_files() const;

  std::string tag_;
  sim::Descriptor lifeline_;
  pid_t pid_ = 0;
};

}  // namespace weir::launch
