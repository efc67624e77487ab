// Runs the program, each time in a process of its own: SystemC builds only one network in a process.
#pragma once

#include "cli/compare/shared_input.hpp"
#include "cli/launch/signals.hpp"
#include "cli/run_options.hpp"

namespace weir::cli {

class Runner {
 public:
  Runner();

  // For results that nobody keeps. It goes away with the runner.
  [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_.path; }

  // Returns the run's exit status. Its standard output goes to its folder. Unless it is quiet, that and its
  // summary are also shown on standard error.
  int run(const RunOptions& options, bool is_quiet);

 private:
  struct Scratch {
    Scratch();
    ~Scratch();
    std::filesystem::path path;
  };

  [[noreturn]] void become_run(const RunOptions& options, bool is_quiet, pid_t parent);
  int wait_for(pid_t child);

  Scratch scratch_;
  SharedInput input_;
  launch::Signals signals_;
};

}  // namespace weir::cli
