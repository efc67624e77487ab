#include "cli/run.hpp"

#include <memory>

#include "cli/launch/costs.hpp"
#include "cli/operators.hpp"
#include "cli/run_environment.hpp"
#include "cli/simulate.hpp"
#include "rtl-sim/platform/presets.hpp"
#include "rtl-sim/platform/sharp_text.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {

host::Rules rules_of(const Platform& platform) {
  return reading("collectives.rules", [&] { return host::parse_rules(platform.collectives.rules); });
}

void add_run_variables(const RunOptions& options, const Machine& machine,
                       std::map<std::string, std::string>& environment) {
  rules_of(machine.platform);
  list_operators(machine.platform, environment);
  environment["WEIR_RULES"] = machine.platform.collectives.rules;
  environment["WEIR_COSTS"] = host::encode(launch::costs_of(machine.platform, machine.network));
  environment["WEIR_COLLECTIVES"] = options.collectives;
  environment["WEIR_SHARP"] = encode(machine.platform.sharp);
  environment["WEIR_RANKS_PER_HOST"] = std::to_string(machine.network.ranks_per_host);
}

Action declare_run(Command& command) {
  const auto run = std::make_shared<RunOptions>();
  command.footer(
      "After the options come the PROGRAM and its own arguments. -n is 1 unless given.\n\n"
      "Example:\n  weir run -n 64 --platform torus-2d --set link.latency=50ns --out results ./app input.dat");
  command.offer_version();
  add_run_options(command, *run);
  add_recording_options(command, *run);
  command.take_program(run->job.command);
  return [run, &command] {
    // A replay takes its mode from the summary, and with the summary's platform its limits too.
    run->set_mode(run->collectives);
    if (!run->machine.sharp.empty() && !command.was_given("--collectives") &&
        !command.was_given("--platform"))
      run->machine.sharp = platform::own_sharp;
    if (run->job.command.empty()) refuse("no program to run; for example: weir run -n 4 ./app");
    return simulate_and_report(*run);
  };
}

}  // namespace weir::cli
