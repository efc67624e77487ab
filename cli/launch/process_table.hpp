// What /proc says about other processes.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace weir::launch {

struct ProcessStatus {
  bool has_ended;
  bool is_asleep;           // every thread; one that is stopped or waits for a disk is not
  std::uint64_t cpu_ticks;  // with those of its children that have ended
  pid_t parent;
  bool is_traced_and_stopped;
};

std::optional<ProcessStatus> status_of(pid_t process);

// Those that were started with this NAME=VALUE in their environment.
std::vector<pid_t> processes_with(const std::string& variable);

// Who is whose child, at one moment.
class ProcessTree {
 public:
  ProcessTree();

  [[nodiscard]] std::vector<pid_t> children(pid_t process) const;
  [[nodiscard]] std::vector<pid_t> with_descendants(pid_t process) const;

 private:
  std::multimap<pid_t, pid_t> children_;
};

}  // namespace weir::launch
