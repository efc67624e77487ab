#include "cli/sweep/sweep.hpp"

#include <fmt/format.h>

#include <memory>

#include "cli/sweep/plots.hpp"
#include "cli/sweep/rehearsal.hpp"
#include "cli/sweep/results.hpp"
#include "cli/sweep/slurm.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

using namespace sweep;
using namespace std::chrono_literals;

struct SweepOptions {
  Grid grid;
  Path out = "sweep";
  Reuse reuse;
  Limits limits;
  Columns figures;
  bool json = false, retry_failed = false, on_slurm = false;
  SlurmOptions slurm;
  std::optional<Task> task;
};

struct Tally {
  std::size_t done = 0;
  std::vector<Point> failed, missing;

  explicit Tally(const Folder& folder) {
    for (const Point& point : folder.grid().points()) {
      const std::optional<Outcome> outcome = outcome_of(folder, point);
      if (outcome && outcome->exit_status == 0) {
        ++done;
      } else {
        (outcome ? failed : missing).push_back(point);
      }
    }
  }

  [[nodiscard]] bool is_complete() const { return failed.empty() && missing.empty(); }
};

void note(const std::string& line) { fmt::print(stderr, "weir sweep: {}\n", line); }

// Plots of an earlier call must not pass for this one's.
void keep_plots(const Folder& folder, const Table& table, const Columns& figures) {
  std::filesystem::create_directories(folder.plots());
  folder.remove_plots();
  const std::string command = fmt::format("weir {}", fmt::join(folder.grid().command, " "));
  for (const auto& [name, drawing] : draw(table, figures, command))
    replace_file(folder.plots() / name, drawing);
}

void present(const SweepOptions& options, const Folder& folder, const Tally& tally) {
  const Table table = collect(folder);
  Columns figures = options.figures.empty() ? usual_figures(table) : options.figures;
  replace_file(folder.csv(), table.csv());
  const Words columns(table.columns.begin(), table.columns.end());
  for (std::string& figure : figures) {
    if (tally.done > 0) figure = columns[reading("--plot", [&] { return choose(figure, columns); })];
  }
  keep_plots(folder, table, figures);
  if (!tally.failed.empty()) figures.emplace_back("error");
  fmt::print("{}", options.json ? json_text(table, tally.is_complete()) : table.text(figures));
  std::fflush(stdout);

  note(fmt::format("{} done; the rows are in {}, and the plots in {}", tally.done, folder.csv().string(),
                   folder.plots().string()));
  if (!tally.failed.empty()) {
    note(fmt::format("{} failed; see {}, and add --retry-failed to try again", tally.failed.size(),
                     folder.errors(tally.failed[0]).string()));
  }
  if (!tally.missing.empty()) {
    note(fmt::format("{} still to run; the same command goes on from here{}", tally.missing.size(),
                     options.on_slurm ? ", and the tasks' logs are in " + folder.slurm().string() : ""));
  }
}

int run_task(const SweepOptions& options) {
  const Folder folder(options.out, options.task->id, options.reuse);
  launch::Signals signals;
  run_here(folder, options.task->points(folder.grid()), options.limits, signals);
  return signals.interruption() ? 128 + *signals.interruption() : 0;
}

int run_sweep(const SweepOptions& options) {
  const Folder folder(options.out, options.grid, options.reuse);
  if (options.retry_failed) {
    for (const Point& point : Tally(folder).failed) std::filesystem::remove(folder.outcome(point));
  }
  const Tally before(folder);
  if (const std::size_t kept = before.done + before.failed.size(); kept > 0) {
    note(fmt::format("resuming: {} of {} points have run", kept, kept + before.missing.size()));
  }

  std::optional<int> interruption;
  if (!before.missing.empty()) {
    launch::Signals signals;
    options.on_slurm ? run_on_slurm(folder, options.slurm, options.limits, signals)
                     : run_here(folder, before.missing, options.limits, signals);
    interruption = signals.interruption();
  }
  const Tally after(folder);
  present(options, folder, after);
  return interruption ? 128 + *interruption : after.is_complete() ? 0 : 1;
}

void add_sweep_options(Command& command, SweepOptions& options) {
  constexpr auto in_order = Command::Repeats::in_order;
  command.option(
      "--vary", "KEY=a,b,c",
      "A platform key, an option such as n, or a {KEY} in the command; may be repeated",
      [&](const auto& text) { options.grid.variables.push_back(parse_variable(text)); }, in_order);
  command.option("--out", "DIR", "The sweep's folder (default: sweep); the same command resumes it",
                 [&](const auto& text) {
                   if (text.empty()) refuse("the folder's name is empty");
                   options.out = text;
                 });
  command.option("-j,--jobs", "N", "Runs at once (default 1; on Slurm, no limit)",
                 [&](const auto& text) { options.limits.jobs = parse_count(text, 1, max_points); });
  command.option("--timeout", "TIME", "Of one run, in wall-clock time, as in 600s", [&](const auto& text) {
    options.limits.timeout = std::chrono::ceil<std::chrono::milliseconds>(parse_time(text, 1ms, 2400h));
  });
  command.option(
      "--plot", "COLUMN", "A column of the CSV to plot and print; may be repeated",
      [&](const auto& text) { options.figures.push_back(text); }, in_order);
  command.flag("--json", "Prints all rows as JSON in place of the table", options.json);
  command.flag("--retry-failed", "Runs the points that failed again", options.retry_failed);
  command.flag("--allow-changed-files", "Resumes although Weir or an input has changed",
               options.reuse.allow_changed_files);
  command.flag("--overwrite", "Deletes the folder's sweep and starts afresh", options.reuse.overwrite);
}

void add_slurm_options(Command& command, SweepOptions& options) {
  command.flag("--slurm", "Runs the points as a Slurm job array", options.on_slurm);
  command.option(
      "--sbatch", "OPTION", "For sbatch, as in --sbatch=--partition=batch; may be repeated",
      [&](const auto& text) { options.slurm.sbatch.push_back(text); }, Command::Repeats::in_order);
  command.option("--slurm-tasks", "N", "The most tasks of the array (default 1000)",
                 [&](const auto& text) { options.slurm.tasks = parse_count(text, 1, 10'000); });
  command.option("--task", "ID:TASKS:TASK", "What each task of the array is started with",
                 [&](const auto& text) { options.task = Task::parse(text); });
}

}  // namespace

Action declare_sweep(Command& command) {
  const auto options = std::make_shared<SweepOptions>();
  command.footer(
      "After the options and -- comes the COMMAND: run, bench, traffic or compare, with its own "
      "arguments.\n\n"
      "Example:\n  weir sweep --out scaling --vary n=16,64 --vary collectives=switch,mpich -j 2 -- bench "
      "allreduce");
  add_sweep_options(command, *options);
  add_slurm_options(command, *options);
  command.take_program(options->grid.command);
  return [options, &command] {
    if (options->task) return run_task(*options);
    Grid& grid = options->grid;
    if (grid.variables.empty()) refuse("--vary is required; see --help");
    for (const char* name : {"--sbatch", "--slurm-tasks"}) {
      if (command.was_given(name) && !options->on_slurm) refuse("{} needs --slurm", name);
    }
    if (!grid.command.empty() && Path(grid.command[0]).filename() == "weir")
      grid.command.erase(grid.command.begin());
    grid.check();
    rehearse(grid);
    return run_sweep(*options);
  };
}

}  // namespace weir::cli
