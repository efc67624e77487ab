// The ranks' processes. When this is destroyed, none of them and none of their descendants is left.
#pragma once

#include <sys/resource.h>

#include <unordered_map>
#include <vector>

#include "cli/launch/environment.hpp"
#include "cli/launch/janitor.hpp"
#include "cli/launch/job.hpp"
#include "cli/launch/signals.hpp"
#include "rtl-sim/time/channel.hpp"

namespace weir::launch {

class Processes {
 public:
  struct Exit {
    std::optional<Rank> rank;  // none for the janitor
    int status;                // as from wait()
  };

  Processes(const Job& job, const sim::Channel& channel, const Signals& signals);
  ~Processes();
  Processes(const Processes&) = delete;
  Processes& operator=(const Processes&) = delete;

  // Starts the next rank, and returns the launcher's end of its PMI socket. Throws std::invalid_argument if
  // the program cannot be started.
  sim::Descriptor start_next();

  std::optional<Exit> reap();
  void kill_all();

  [[nodiscard]] pid_t pid(Rank rank) const { return pids_[rank]; }
  [[nodiscard]] bool is_any_alive() const { return !alive_.empty(); }
  [[nodiscard]] bool is_alive(Rank rank) const { return alive_.contains(pids_[rank]); }

  // Whether it is a rank or descends from one.
  [[nodiscard]] bool is_of_the_run(pid_t process) const;

 private:
  [[noreturn]] void become_rank(Rank rank, int pmi_socket, int failure_pipe);
  [[nodiscard]] std::vector<pid_t> adopted() const;

  const Job& job_;
  Environment environment_;
  const Signals& signals_;
  pid_t launcher_ = getpid();
  rlimit original_file_limit_{};
  sim::Descriptor pmi_number_;     // reserves the number under which every rank finds its socket
  std::vector<pid_t> bystanders_;  // children that this process had before
  std::optional<Janitor> janitor_;
  std::vector<pid_t> pids_;
  std::unordered_map<pid_t, Rank> alive_;
};

}  // namespace weir::launch
