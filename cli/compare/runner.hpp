// Runs the program, each time in a process of its own: SystemC builds only one network in a process.
#pragma once

#include "cli/compare/shared_input.hpp"
#include "cli/launch/signals.hpp"
#include "cli/results_folder.hpp"
#include "rtl-sim/design/scratch.hpp"

namespace weir::cli {

class Runner {
 public:
  // What `comparison` holds is forgotten once a run has results, as it describes the folders that they go to.
  explicit Runner(const ResultsFolder& comparison);

  // For results that nobody keeps. It goes away with the runner.
  [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_.path(); }

  // Returns the run's exit status. Its standard output goes to its folder. Unless it is quiet, that and its
  // summary are also shown on standard error.
  int run(const RunOptions& options, bool is_quiet);

  // False until a run has results: one that cannot start changes no file.
  [[nodiscard]] bool has_results() const { return exists(sign_of_results()); }

 private:
  // A file, as the run's process makes it.
  [[nodiscard]] std::filesystem::path sign_of_results() const { return scratch() / "has-results"; }

  [[nodiscard]] int run_into_folder(RunOptions options, bool is_quiet) const;
  [[noreturn]] void become_run(const RunOptions& options, bool is_quiet, pid_t parent);
  int wait_for(pid_t child);

  const ResultsFolder& comparison_;
  design::Scratch scratch_;
  SharedInput input_;
  launch::Signals signals_;
};

}  // namespace weir::cli
