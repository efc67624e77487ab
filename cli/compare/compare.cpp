#include "cli/compare/compare.hpp"

#include <fstream>
#include <memory>

#include "cli/compare/comparison.hpp"
#include "cli/compare/runner.hpp"
#include "cli/profile/options.hpp"
#include "cli/results_folder.hpp"
#include "cli/streams.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

using Method = Comparison::Method;

struct CompareOptions {
  RunOptions run;
  std::vector<std::string> modes{"host", "auto"};
  unsigned repeats = 5;
  bool json = false;
};

std::vector<std::string> parse_modes(const std::string& text) {
  std::vector<std::string> modes;
  for (std::size_t first = 0, end = 0; first <= text.size(); first = end + 1) {
    end = std::min(text.find(',', first), text.size());
    const std::string mode = parse_collectives(std::string(trimmed(text.substr(first, end - first))));
    if (std::ranges::count(modes, mode) > 0) refuse("'{}' is named twice", mode);
    modes.push_back(mode);
  }

  // Of these two only sharp1 has fitted latency, so a gain over it alone would mislead.
  const auto sharp1 = std::ranges::find(modes, "sharp1");
  if (sharp1 != modes.end() && std::ranges::count(modes, "sharp2") == 0) modes.insert(sharp1 + 1, "sharp2");
  if (modes.size() < 2) refuse("name at least two, as in host,auto");
  return modes;
}

// Why one run of each mode cannot be compared with the others. Empty if it can.
std::string doubt_about(const Comparison::Mode& mode) {
  const Json& replay = mode.summary.at("replay");
  if (!replay.is_null() && replay.at("fit") == "diverged") {
    return fmt::format("the calls diverged in mode {}: {}", mode.name, replay.at("cause").get<std::string>());
  }
  if (mode.summary.at("deterministic") == true) return "";
  return fmt::format("in mode {} a rank that was blocked outside Weir was passed over", mode.name);
}

class Trials {
 public:
  Trials(const CompareOptions& options, Comparison& comparison, const ResultsFolder& results)
      : options_(options),
        comparison_(comparison),
        runner_(results),
        root_(options.run.out.empty() ? runner_.scratch() / "modes" : options.run.out) {}

  void run_once_each() {
    std::filesystem::path recording = options_.run.replay;
    for (Comparison::Mode& mode : comparison_.modes) {
      if (!run(mode, recording)) return;
      comparison_.why_repeated = doubt_about(mode);
      if (!comparison_.why_repeated.empty()) return repeat();
      if (comparison_.method == Method::replay && recording.empty()) recording = root_ / mode.name;
    }
  }

  [[nodiscard]] bool has_results() const { return runner_.has_results(); }

 private:
  // The modes take turns, so that a change in this machine's load meets them alike.
  void repeat() {
    show(stderr, fmt::format("weir: {}; so each mode now runs {} times\n", comparison_.why_repeated,
                             options_.repeats));
    comparison_.method = Method::repeats;
    for (Comparison::Mode& mode : comparison_.modes) {
      if (!mode.seconds.empty() && !mode.summary.at("replay").is_null()) mode.seconds.clear();
    }
    for (unsigned round = 0; round < options_.repeats; ++round) {
      for (Comparison::Mode& mode : comparison_.modes) {
        if (mode.seconds.size() == round && !run(mode, {})) return;
      }
    }
  }

  // Only a mode's first run is shown and kept.
  bool run(Comparison::Mode& mode, const std::filesystem::path& recording) {
    const bool is_first = mode.seconds.empty();
    RunOptions one = options_.run;
    one.set_mode(mode.name);
    one.replay = recording;
    one.out = is_first ? root_ / mode.name : runner_.scratch() / "again";
    one.overwrite = true;
    one.trace = one.trace && is_first;
    show(stderr, fmt::format("weir: mode {}{}\n", mode.name,
                             is_first ? "" : fmt::format(", run {}", mode.seconds.size() + 1)));

    comparison_.exit_status = runner_.run(one, !is_first);
    if (comparison_.exit_status != 0) {
      comparison_.cause = fmt::format("mode {} ended with status {}", mode.name, comparison_.exit_status);
      return false;
    }
    Json summary = Json::parse(std::ifstream(one.out / summary_file));
    mode.seconds.push_back(summary.at("simulated_seconds"));
    if (is_first) mode.summary = std::move(summary);
    return true;
  }

  const CompareOptions& options_;
  Comparison& comparison_;
  Runner runner_;
  std::filesystem::path root_;
};

int compare(const CompareOptions& options) {
  if (options.run.job.command.empty()) refuse("no program to run; for example: weir compare -n 4 ./app");
  check_recording_options(options.run);
  const Machine machine(options.run.machine);
  const ResultsFolder results(options.run);
  const bool measures = options.run.job.compute == launch::Compute::measured;
  Comparison comparison{options.run, machine, {}, measures ? Method::replay : Method::no_compute};
  for (const std::string& mode : options.modes) {
    comparison.modes.push_back({parse_collectives(mode)});
    results.check_part(mode);
    RunOptions in_mode = options.run;
    in_mode.set_mode(mode);
    if (!in_mode.machine.sharp.empty()) reading("mode " + mode, [&] { return Machine(in_mode.machine); });
  }
  const bool has_results = [&] {
    Trials trials(options, comparison, results);
    trials.run_once_each();
    return trials.has_results();
  }();

  const Json json = comparison.json();
  if (options.json) {
    show(stdout, json_text(json));
  } else if (comparison.exit_status == 0) {
    show(stdout, comparison_table(json, machine));
  }
  if (comparison.exit_status != 0) show(stderr, fmt::format("weir: no comparison: {}\n", comparison.cause));
  if (has_results) results.keep(comparison_file, json_text(json));
  return comparison.exit_status;
}

}  // namespace

Action declare_compare(Command& command) {
  const auto options = std::make_shared<CompareOptions>();
  command.footer(
      "After the options come the PROGRAM and its own arguments. Its output goes to stderr, and the table to "
      "stdout.\n\n"
      "Example:\n  weir compare -n 64 --modes host,sharp2,auto --out results ./app input.dat");
  command.option("--modes", "A,B,...", "Modes of --collectives, the baseline first (default host,auto)",
                 [options](const auto& text) { options->modes = parse_modes(text); });
  command.option("--repeat", "N",
                 "Runs of each mode, if the program's calls differ between modes (default 5)",
                 [options](const auto& text) { options->repeats = parse_count(text, 2, 1000); });
  command.flag("--json", "Prints JSON in place of the table", options->json);
  add_job_options(command, options->run);
  add_trace_and_replay(command, options->run, false);
  command.take_program(options->run.job.command);
  return [options] { return compare(*options); };
}

}  // namespace weir::cli
