#include "cli/compare/runner.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>

#include "cli/profile/partial_file.hpp"
#include "cli/simulate.hpp"
#include "cli/streams.hpp"
#include "cli/sweep/files.hpp"

namespace weir::cli {
namespace {

constexpr int by_signal = 128;

// In milliseconds. A comparison that comes to the foreground then finds its terminal again.
constexpr int patience = 500;

void copy_to_stderr(int file) {
  std::array<char, 1 << 16> bytes;
  for (ssize_t count = 0; (count = read(file, bytes.data(), bytes.size())) > 0;) {
    std::fwrite(bytes.data(), 1, count, stderr);
  }
}

}  // namespace

Runner::Runner(const ResultsFolder& comparison) : comparison_(comparison), input_(scratch() / "input") {}

int Runner::run(const RunOptions& options, bool is_quiet) {
  if (const std::optional<int> signal = signals_.interruption()) return by_signal + *signal;
  input_.rewind();
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = sim::checked(fork(), "cannot start a run");
  if (child == 0) become_run(options, is_quiet, parent);
  return wait_for(child);
}

int Runner::run_into_folder(RunOptions options, bool is_quiet) const {
  const Machine machine(options.machine);
  const ResultsFolder results(options);
  profile::PartialFile kept_output(options.out / output_file);
  const std::string name = kept_output.path(), failure = "cannot write " + name;
  const sim::Descriptor output(
      sim::checked(open(name.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), failure.c_str()));
  const sim::Descriptor unshown(sim::checked(open(name.c_str(), O_RDONLY | O_CLOEXEC), failure.c_str()));
  dup2(output.get(), STDOUT_FILENO);

  if (!is_quiet) options.job.on_progress = [&](Picoseconds /*simulated*/) { copy_to_stderr(unshown.get()); };
  const Summary summary = [&] {
    try {
      return simulate(options, machine);
    } catch (const std::exception&) {
      copy_to_stderr(unshown.get());
      throw;
    }
  }();

  // Ctrl-C comes twice, the second time from the parent, and must not cut off the results.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  if (!has_results()) {
    sweep::open_to_append(sign_of_results());
    comparison_.forget();
  }
  kept_output.keep();
  if (is_quiet && summary.outcome.exit_status == 0) {
    keep(summary, results);
  } else {
    copy_to_stderr(unshown.get());
    report(summary, results);
  }
  return summary.outcome.exit_status;
}

void Runner::become_run(const RunOptions& options, bool is_quiet, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent) std::_Exit(1);
  sigprocmask(SIG_SETMASK, &signals_.original_mask(), nullptr);
  input_.connect();
  try {
    std::_Exit(run_into_folder(options, is_quiet));
  } catch (const std::exception& error) {
    show(stderr, fmt::format("weir: {}\n", error.what()));
    std::_Exit(dynamic_cast<const std::invalid_argument*>(&error) != nullptr ? usage_status : 1);
  }
}

// Ctrl-C reaches the run by itself, but a signal that was sent to this process does not.
int Runner::wait_for(pid_t child) {
  bool is_told = false;
  while (true) {
    const std::optional<int> signal = signals_.interruption();
    if (int status = 0; sim::checked(waitpid(child, &status, WNOHANG), "waitpid") == child) {
      if (signal) return by_signal + *signal;
      return WIFSIGNALED(status) ? by_signal + WTERMSIG(status) : WEXITSTATUS(status);
    }
    if (signal && !std::exchange(is_told, true)) kill(child, *signal);
    std::array<pollfd, 2> sources{{input_.awaited(), {signals_.descriptor(), POLLIN, 0}}};
    poll(sources.data(), sources.size(), patience);
    if (sources[0].revents != 0) input_.pass_on();
  }
}

}  // namespace weir::cli
