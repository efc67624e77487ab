#include "cli/simulate.hpp"

#include <nlohmann/json.hpp>

#include "cli/progress.hpp"
#include "cli/run_environment.hpp"

namespace weir::cli {

void add_recording_options(Command& /*command*/, RunOptions& /*run*/) {}

Summary simulate(const RunOptions& options, const Machine& machine) {
  ProgressLine progress;
  launch::Job job = options.job;
  add_run_variables(options, machine, job.environment);
  job.on_progress = [&](Picoseconds simulated) {
    if (options.job.on_progress) options.job.on_progress(simulated);
    progress.show(simulated);
  };
  const auto started = std::chrono::steady_clock::now();
  launch::Outcome outcome = launch::run_job(job, machine.platform, machine.network);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - started;
  return {options, machine, std::move(outcome), wall.count()};
}

void report(const Summary& summary, const ResultsFolder& results) {
  std::fputs(summary.text().c_str(), stderr);
  results.keep(summary_file, json_text(summary.json()));
}

int simulate_and_report(const RunOptions& options) {
  const Machine machine(options.machine);
  const ResultsFolder results(options);
  RunOptions reporting = options;
  reporting.job.on_abandoned = [&,
                                started = std::chrono::steady_clock::now()](const launch::Outcome& outcome) {
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - started;
    report({options, machine, outcome, wall.count()}, results);
  };
  const Summary summary = simulate(reporting, machine);
  report(summary, results);
  return summary.outcome.exit_status;
}

}  // namespace weir::cli
