#include "cli/profile/options.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/operators.hpp"
#include "cli/results_folder.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

namespace fs = std::filesystem;

// Without a command, no option was given.
void adopt(const nlohmann::json& recorded, const fs::path& folder, const Command* command, RunOptions& run,
           bool has_mode) {
  const auto was_given = [&](const char* option) { return command != nullptr && command->was_given(option); };
  if (recorded.at("compute_mode") == "none") {
    run.job.compute = launch::Compute::none;
  } else if (fs::exists(folder / recording_file)) {
    run.replay = folder;
  } else {
    refuse("'{}' has no {}; record the run again with --out", folder.string(), recording_file);
  }
  if (command != nullptr && run.job.compute == launch::Compute::none && run.replay.empty()) {
    refuse("'{}' ran with --compute none, so it has no compute to replay and repeats exactly as it is",
           folder.string());
  }
  const auto take = [&](const char* option, const char* member, auto& value) {
    if (!was_given(option)) recorded.at(member).get_to(value);
  };
  take("-n", "ranks", run.machine.ranks);
  take("--ppn", "ranks_per_host", run.machine.ranks_per_host);
  take("--placement", "placement", run.machine.placement);
  take("--seed", "seed", run.machine.seed);
  if (!was_given("--platform")) run.machine.platform = folder / summary_file;
  if (run.machine.background.empty()) recorded.at("background").get_to(run.machine.background);
  if (!was_given("--operator")) {
    for (const std::string& word : recorded.value("host_operators", std::vector<std::string>{}))
      add_host_operator(run, word);
  }
  if (has_mode && !was_given("--collectives")) {
    run.collectives = parse_collectives(recorded.at("collectives_mode"));
  }
  if (has_mode && !was_given("--mpi")) {
    const Words names(launch::mpi_names.begin(), launch::mpi_names.end());
    run.job.mpi = static_cast<launch::Mpi>(choose(recorded.at("mpi").get<std::string>(), names));
  }
  if (!run.job.command.empty()) return;
  recorded.at("command").get_to(run.job.command);
  fmt::print(stderr, "weir: running the recorded command: {}\n", fmt::join(run.job.command, " "));
}

void read_replay(const std::string& folder, const Command* command, RunOptions& run, bool has_mode) {
  if (folder.empty()) refuse("the folder's name is empty");
  const std::string file = fs::path(folder) / summary_file;
  if (fs::exists(fs::path(folder) / comparison_file))
    refuse("'{}' is a comparison; name one mode's folder in it", folder);
  if (!fs::is_regular_file(file))
    refuse("'{}' holds no {}; name the --out folder of a run", folder, summary_file);
  try {
    adopt(nlohmann::json::parse(std::ifstream(file)), folder, command, run, has_mode);
  } catch (const nlohmann::json::exception& error) {
    refuse("'{}' is not a run's summary: {}", file, error.what());
  }
}

}  // namespace

void add_trace_and_replay(Command& command, RunOptions& run, bool has_mode) {
  command.flag("--trace", "Also keeps a timeline for Perfetto in the folder of --out", run.trace);
  command.option(
      "--replay", "DIR", "Repeats the run whose --out this was, with the compute that it measured",
      [&command, &run, has_mode](const auto& text) { read_replay(text, &command, run, has_mode); });
}

RunOptions recorded_run(const fs::path& folder) {
  RunOptions run;
  read_replay(folder, nullptr, run, true);
  return run;
}

void check_recording_options(const RunOptions& run) {
  if (run.trace && run.out.empty()) refuse("--trace needs --out, for a folder to keep the trace in");
  if (!run.replay.empty() && run.job.compute == launch::Compute::none) {
    refuse("--replay charges the recorded compute, so it cannot go with --compute none");
  }
}

}  // namespace weir::cli
