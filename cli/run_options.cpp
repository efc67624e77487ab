#include "cli/run_options.hpp"

#include "cli/operators.hpp"
#include "host-lib/choice.hpp"
#include "rtl-sim/platform/presets.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

std::string parse_collectives(const std::string& text) {
  Words modes(host::mode_names.begin(), host::mode_names.end());
  for (const platform::SharpPreset& preset : platform::sharp_presets()) modes.push_back(preset.name);
  modes.push_back(platform::own_sharp);
  return std::string(modes[choose(text, modes)]);
}

void RunOptions::set_mode(const std::string& mode) {
  collectives = mode;
  machine.sharp = mode.starts_with(platform::own_sharp) ? mode : "";
}

void add_machine_options(Command& command, MachineOptions& machine, Rank most_ranks) {
  command.option("-n", "N", "Number of ranks (also -np)", [&machine, most_ranks](const auto& text) {
    machine.ranks = parse_count(text, 1, most_ranks);
  });
  command.option("--ppn", "N", "Ranks a host (also -ppn; default 1)", [&](const auto& text) {
    machine.ranks_per_host = parse_count(text, 1, max_ranks_per_host);
  });
  command.option("--platform", "NAME|FILE", "A preset, a TOML file or a summary.json; see `weir info`",
                 [&](const auto& text) { machine.platform = text; });
  command.option(
      "--set", "KEY=VALUE", "Sets a platform key; may be repeated",
      [&](const auto& text) { machine.assignments.push_back(text); }, Command::Repeats::in_order);
  command.option("--placement", "HOW", "Of ranks on hosts: packed (default), random or a file",
                 [&](const auto& text) { machine.placement = text; });
  command.option("--seed", "N", "Seeds all that is random (default 1)",
                 [&](const auto& text) { machine.seed = parse_count(text, 0, UINT64_MAX); });
}

void add_simulation_options(Command& command, RunOptions& run, Rank most_ranks) {
  add_machine_options(command, run.machine, most_ranks);
  command.option("--engine", "NAME",
                 "How switches are simulated: fast (default), rtl, or check for both, compared",
                 [&](const auto& text) {
                   choose(text, Words(engine_names.begin(), engine_names.end()));
                   run.machine.assignments.push_back("run.engine=" + text);
                 });
  command.option("--out", "DIR", "Keeps the run's results in this folder", [&](const auto& text) {
    if (text.empty()) refuse("the folder's name is empty");
    run.out = text;
  });
  command.flag("--overwrite", "Lets --out replace earlier results", run.overwrite);
}

void add_job_options(Command& command, RunOptions& run) {
  add_simulation_options(command, run, max_ranks);
  command.option("--background", "FILE", "Flows between hosts that share the network with the program",
                 [&](const auto& text) {
                   if (text.empty()) refuse("the file's name is empty");
                   run.machine.background = text;
                 });
  command.option("--compute", "HOW", "measured (default) charges CPU time outside MPI; none repeats exactly",
                 [&](const auto& text) {
                   run.job.compute = static_cast<launch::Compute>(choose(text, {"measured", "none"}));
                 });
  add_operator_option(command, run);
  command.option_of_two("--env,--genv", "NAME VALUE", "Sets a variable in every rank (also -env, -genv)",
                        [&](const std::string& name, const std::string& value) {
                          if (name.empty() || name.find('=') != std::string::npos)
                            refuse("-genv: '{}' is not a variable's name; write -genv NAME VALUE", name);
                          if (name == "WEIR_COLLECTIVES") refuse("-genv: set {} with --collectives", name);
                          run.job.environment[name] = value;
                        });
}

void add_run_options(Command& command, RunOptions& run) {
  add_job_options(command, run);
  command.option(
      "--collectives", "MODE",
      "auto (default) takes the faster path; switch offloads all it can; host and mpich offload nothing; "
      "sharp1, sharp2 and sharp3 impose SHArP's limits, and sharp those of the platform",
      [&](const auto& text) { run.set_mode(parse_collectives(text)); });
}

}  // namespace weir::cli
