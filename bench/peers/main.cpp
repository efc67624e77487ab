// weir-speed: runs Weir beside other simulators on the same work, and at scale.
#include <CLI/CLI.hpp>

#include "bench/peers/comparisons.hpp"

namespace weir::speed {
namespace {

// Programs run in the temporary folder. A bare name is left to PATH.
std::string from_anywhere(const std::string& program) {
  return program.find('/') == std::string::npos ? program : std::filesystem::absolute(program).string();
}

int run(int argc, char** argv) {
  CLI::App app("Measures Weir's speed beside other simulators, in CPU time of all processes, and at scale.",
               "weir-speed");
  app.require_subcommand(1)->footer("Example:\n  weir-speed booksim ~/booksim2/src/booksim --case 64x17");

  Options options{.weir = std::filesystem::canonical("/proc/self/exe").replace_filename("weir")};
  const auto add_command = [&](const char* name, const char* help, const Words& cases) {
    CLI::App* command = app.add_subcommand(name, help);
    command->add_option("--weir", options.weir, "The weir to measure (default: the one beside this program)");
    if (!cases.empty()) {
      command->add_option("--case", options.cases, "Runs only this case; may be repeated")
          ->check(CLI::IsMember(cases))
          ->allow_extra_args(false);
    }
    command->add_option("--set", options.assignments, "Sets a platform key, on Weir's side only")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command->add_option("--length", options.length, "Scales the cycles, calls or bytes of a run (default 1)")
        ->check(CLI::Range(0.01, 100.0));
    command->add_option("--timeout", options.timeout_seconds, "Seconds that one run may take")
        ->capture_default_str();
    command->add_flag("-v,--verbose", options.verbose, "Prints each command and its cost");
    return command;
  };
  const auto add_program = [](CLI::App* command, const char* name, std::string& program) {
    command->add_option(name, program, "The peer's program")->required()->transform(from_anywhere);
  };

  std::string peer, smpirun;
  CLI::App* booksim = add_command("booksim", "Cycles a second under uniform traffic", booksim_cases());
  add_program(booksim, "BOOKSIM", peer);
  CLI::App* htsim = add_command("htsim", "Packets a second in a permutation of long flows", {});
  add_program(htsim, "HTSIM_ROCE", peer);
  CLI::App* simgrid = add_command("simgrid", "Time a collective call of an MPI program", simgrid_cases());
  add_program(simgrid, "SMPICC", peer);
  add_program(simgrid, "SMPIRUN", smpirun);
  CLI::App* scale = add_command("scale", "Time and memory of large runs", scale_cases());
  CLI::App* interfaces = add_command("interfaces", "Each interface, at two sizes", interface_cases());
  CLI11_PARSE(app, argc, argv);

  options.weir = std::filesystem::absolute(options.weir);
  require(std::filesystem::is_regular_file(options.weir), "there is no {}; name it with --weir",
          options.weir);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  catch_interruptions();
  const Workbench bench(options);
  for (const std::string& assignment : options.assignments) fmt::print("# Weir has {}\n", assignment);
  if (*booksim) compare_with_booksim(bench, peer);
  if (*htsim) compare_with_htsim(bench, peer);
  if (*simgrid) compare_with_simgrid(bench, peer, smpirun);
  if (*scale) measure_scale(bench);
  if (*interfaces) measure_interfaces(bench);
  return 0;
}

}  // namespace
}  // namespace weir::speed

int main(int argc, char** argv) {
  try {
    return weir::speed::run(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "weir-speed: {}\n", error.what());
    return 1;
  }
}
