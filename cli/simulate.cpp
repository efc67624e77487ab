#include "cli/simulate.hpp"

#include <nlohmann/json.hpp>

#include "cli/debug_options.hpp"
#include "cli/packet_log_file.hpp"
#include "cli/profile/options.hpp"
#include "cli/profile/profiler.hpp"
#include "cli/profile/recording.hpp"
#include "cli/progress.hpp"
#include "cli/run_environment.hpp"
#include "cli/streams.hpp"
#include "cli/waves.hpp"
#include "rtl-sim/fabric/fabric.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

std::shared_ptr<profile::Profiler> make_profiler(const RunOptions& options, const Machine& machine) {
  if (options.out.empty()) return nullptr;
  profile::Files files{options.out / profile_file};
  if (options.trace) files.trace = options.out / trace_file;
  if (options.job.compute == launch::Compute::measured) files.recording = options.out / recording_file;
  return std::make_shared<profile::Profiler>(files, machine.platform, machine.network);
}

std::vector<std::string> load_recording(const RunOptions& options) {
  if (options.replay.empty()) return {};
  return reading("--replay", [&] {
    std::vector<std::string> ranks = profile::read_recording(options.replay / recording_file);
    if (ranks.size() != options.machine.ranks) {
      refuse("'{}' has {} ranks, not {}", options.replay.string(), ranks.size(), options.machine.ranks);
    }
    return ranks;
  });
}

}  // namespace

void add_recording_options(Command& command, RunOptions& run) {
  add_trace_and_replay(command, run, true);
  add_debug_options(command, run.job);
  add_packet_log_option(command, run);
  add_wave_options(command, run);
}

Summary simulate(const RunOptions& options, const Machine& machine) {
  sim::prepare_model(machine.platform);  // before the ranks start, and outside the wall time
  Waves waves(options, machine);
  ProgressLine progress;
  std::shared_ptr<profile::Profiler> profiler = make_profiler(options, machine);
  launch::Job job = options.job;
  job.seed = options.machine.seed;
  job.recording = load_recording(options);
  job.journal = profiler.get();
  const std::shared_ptr<std::FILE> packet_log = open_packet_log(options);
  job.packet_log = packet_log.get();
  job.recorders.merge(waves.recorders());
  job.unfinished_files = waves.unfinished_files();
  for (const std::string file : {profile_file, trace_file, recording_file}) {
    if (profiler != nullptr) job.unfinished_files.push_back(options.out / (file + ".partial"));
  }
  add_run_variables(options, machine, job.environment);
  job.on_progress = [&](Picoseconds simulated) {
    if (options.job.on_progress) options.job.on_progress(simulated);
    if (!options.job.debugging.rank) progress.show(simulated);
  };
  const auto started = std::chrono::steady_clock::now();
  launch::Outcome outcome = launch::run_job(job, machine.platform, machine.network);
  waves.finish(outcome.simulated);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - started;
  flush_packet_log(packet_log.get(), outcome);
  return {options, machine, std::move(outcome), wall.count(), std::move(profiler)};
}

void keep(const Summary& summary, const ResultsFolder& results) {
  results.keep(summary_file, json_text(summary.json()));
  if (summary.profiler != nullptr) summary.profiler->keep(summary.outcome.fabric);
}

void report(const Summary& summary, const ResultsFolder& results) {
  show(stderr, summary.text());
  keep(summary, results);
}

int simulate_and_report(const RunOptions& options) {
  check_recording_options(options);
  check_debug_options(options);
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
