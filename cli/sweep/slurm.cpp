#include "cli/sweep/slurm.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <set>

#include "cli/sweep/child.hpp"
#include "cli/sweep/results.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/ranges.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::sweep {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// All words reach the script as arguments, so none is ever read by a shell.
constexpr const char* task_script =
    "#!/bin/sh\nshare=$1\nshift\nexec \"$@\" --task \"$share:$SLURM_ARRAY_TASK_ID\"\n";

// What one of Slurm's commands prints. Throws its complaint if it fails.
std::string ask(const Arguments& command) {
  const auto in_memory = [] {
    return sim::Descriptor(sim::checked(memfd_create("slurm", MFD_CLOEXEC), "memfd_create"));
  };
  const auto text_of = [](const sim::Descriptor& file) {
    return std::string(trimmed(read_text(fmt::format("/proc/self/fd/{}", file.get()))));
  };
  const sim::Descriptor output = in_memory(), errors = in_memory();
  if (Child(command, output.get(), errors.get()).wait() != 0)
    throw std::runtime_error("--slurm: " + text_of(errors));
  return text_of(output);
}

// Jobs are found by name: a sweep may be killed before it has learnt their number. A copy of the folder has
// another name.
std::string job_name(const Folder& folder) {
  return fmt::format("weir-sweep-{:016x}",
                     std::hash<std::string>{}(folder.id() + fs::canonical(folder.path()).string()));
}

std::string log_pattern(const Folder& folder) {
  std::string pattern;
  for (const char letter : fs::absolute(folder.slurm()).string())
    pattern.append(letter == '%' ? 2 : 1, letter);
  return pattern + "/%A_%a.log";
}

bool submit(const Folder& folder, const SlurmOptions& options, const Limits& limits) {
  const std::vector<Point> points = folder.grid().points();
  std::set<std::size_t> tasks;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!outcome_of(folder, points[i])) tasks.insert(i % options.tasks);
  }
  if (tasks.empty() || !can_start_points()) return false;
  fs::create_directories(folder.slurm());
  const Path script = fs::absolute(folder.task_script());
  replace_file(script, task_script);

  Arguments command{"sbatch"};
  command.insert(command.end(), options.sbatch.begin(), options.sbatch.end());
  command.insert(command.end(),
                 {"--parsable", "--job-name=" + job_name(folder), "--output=" + log_pattern(folder),
                  "--array=" + as_ranges(tasks) + (limits.jobs == 0 ? "" : fmt::format("%{}", limits.jobs)),
                  script, fmt::format("{}:{}", folder.id(), options.tasks), own_program(), "sweep", "--out",
                  fs::absolute(folder.path())});
  if (folder.allows_changed_files()) command.emplace_back("--allow-changed-files");
  if (limits.timeout > 0ms)
    command.insert(command.end(), {"--timeout", fmt::format("{}ms", limits.timeout.count())});
  fmt::print(stderr, "weir sweep: submitted Slurm job {} with {} tasks, whose logs go to {}\n", ask(command),
             tasks.size(), folder.slurm().string());
  return true;
}

// Asks ever less often, and bears with a controller that is away for a while. False if it was interrupted.
bool wait_for_tasks(const Folder& folder, launch::Signals& signals) {
  constexpr int most_failures = 10;
  const std::string name = "--name=" + job_name(folder);
  int failures = 0;
  std::ptrdiff_t shown = 0;
  for (std::chrono::milliseconds gap = 500ms; !signals.interruption();
       gap = std::min<std::chrono::milliseconds>(gap * 9 / 8, 30s)) {
    try {
      const std::string queue = ask({"squeue", "--noheader", "--array", "--format=%i", name});
      if (queue.empty()) return true;
      const std::ptrdiff_t left = std::ranges::count(queue, '\n') + 1;
      if (std::exchange(shown, left) != left)
        fmt::print(stderr, "weir sweep: tasks in Slurm's queue: {}\n", left);
      failures = 0;
    } catch (const std::runtime_error&) {
      if (shown == 0 || ++failures == most_failures) throw;
    }
    if (!signals.interruption()) pause(signals, gap);
  }
  if (signals.interruption() != SIGHUP) ask({"scancel", name});  // a lost terminal is no wish to stop
  return false;
}

}  // namespace

Task Task::parse(const std::string& text) {
  const std::size_t first = text.find(':'), second = text.rfind(':');
  if (first == second) refuse("'{}' is not ID:TASKS:TASK", text);
  const std::size_t tasks = parse_count(text.substr(first + 1, second - first - 1), 1, max_points);
  return {text.substr(0, first), tasks, parse_count(text.substr(second + 1), 0, tasks - 1)};
}

std::vector<Point> Task::points(const Grid& grid) const {
  const std::vector<Point> all = grid.points();
  std::vector<Point> own;
  for (std::size_t i = number; i < all.size(); i += tasks) own.push_back(all[i]);
  return own;
}

void run_on_slurm(const Folder& folder, const SlurmOptions& options, const Limits& limits,
                  launch::Signals& signals) {
  if (wait_for_tasks(folder, signals) && submit(folder, options, limits)) wait_for_tasks(folder, signals);
}

}  // namespace weir::sweep
