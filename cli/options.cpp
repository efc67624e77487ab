#include "cli/options.hpp"

#include <CLI/CLI.hpp>

#include "cli/bench_options.hpp"
#include "cli/traffic_options.hpp"
#include "rtl-sim/platform/quantities.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

using Arguments = std::vector<std::string>;

constexpr const char* type_help = "int8 to int64, uint8 to uint64, float32 or float64 (default)";
constexpr const char* operator_help = "sum (default), product, min, max, logical_and, bit_or and so on";

// An option whose value `read` converts and stores. As with mpiexec, the last one given wins.
CLI::Option* option(CLI::App& command, const std::string& names, const std::string& value,
                    const std::string& help, const std::function<void(const std::string&)>& read) {
  const std::string name = names.substr(0, names.find(','));
  const auto store = [=](const std::string& text) { reading(name, [&] { read(text); }); };
  return command.add_option_function<std::string>(names, store, help)->type_name(value)->take_last();
}

std::string choose_built(const std::string& text, const Words& built, const Words& planned) {
  if (std::ranges::count(planned, lower_case(text)) > 0) {
    refuse("'{}' is not built yet; choose from {}", text, listed(built));
  }
  return std::string(built[choose(text, built)]);
}

void add_machine_options(CLI::App& command, MachineOptions& machine, Rank most_ranks) {
  option(command, "-n", "N", "Number of ranks (also -np)",
         [&machine, most_ranks](const auto& text) { machine.ranks = parse_count(text, 1, most_ranks); });
  option(command, "--ppn", "N", "Ranks a host (also -ppn); only 1 is built", [](const auto& text) {
    if (parse_count(text, 1, max_ranks) > 1) refuse("more than 1 rank a host is not built yet");
  });
  option(command, "--platform", "NAME|FILE", "A preset, a TOML file or a summary.json; see `weir info`",
         [&](const auto& text) { machine.platform = text; });
  command.add_option("--set", machine.assignments, "Sets a platform key; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  option(command, "--placement", "HOW", "Of ranks on hosts: packed (default), random or a file",
         [&](const auto& text) { machine.placement = text; });
  option(command, "--seed", "N", "Seeds all that is random (default 1)",
         [&](const auto& text) { machine.seed = parse_count(text, 0, UINT64_MAX); });
}

// Of every command that simulates.
void add_simulation_options(CLI::App& command, RunOptions& run, Rank most_ranks) {
  add_machine_options(command, run.machine, most_ranks);
  option(command, "--engine", "NAME",
         "How switches are simulated: fast (default), rtl, or check for both, compared",
         [&](const auto& text) {
           choose(text, Words(engine_names.begin(), engine_names.end()));
           run.machine.assignments.push_back("run.engine=" + text);
         });
  option(command, "--out", "DIR", "Keeps the run's results in this folder", [&](const auto& text) {
    if (text.empty()) refuse("the folder's name is empty");
    run.out = text;
  });
  command.add_flag("--overwrite", run.overwrite, "Lets --out replace earlier results");
}

void add_run_options(CLI::App& command, RunOptions& run) {
  add_simulation_options(command, run, max_ranks);
  option(command, "--collectives", "MODE",
         "auto (default) or switch offload all they can; mpich offloads nothing", [&](const auto& text) {
           run.collectives =
               choose_built(text, {"auto", "switch", "mpich"}, {"host", "sharp1", "sharp2", "sharp3"});
         });
  option(command, "--compute", "HOW", "measured (default) charges CPU time outside MPI; none repeats exactly",
         [&](const auto& text) {
           run.job.compute = static_cast<launch::Compute>(choose(text, {"measured", "none"}));
         });
  const auto set_variables = [&](const std::vector<std::pair<std::string, std::string>>& variables) {
    for (const auto& [name, value] : variables) {
      if (name.empty() || name.find('=') != std::string::npos) {
        refuse("-genv: '{}' is not a variable's name; write -genv NAME VALUE", name);
      }
      if (name == "WEIR_COLLECTIVES") refuse("-genv: set {} with --collectives", name);
      run.job.environment[name] = value;
    }
  };
  command
      .add_option_function<std::vector<std::pair<std::string, std::string>>>(
          "--env,--genv", set_variables, "Sets a variable in every rank (also -env, -genv)")
      ->type_name("NAME VALUE")
      ->allow_extra_args(false);
}

void add_bench_options(CLI::App& command, BenchOptions& bench) {
  bench::Plan& plan = bench.plan;
  option(command, "COLLECTIVE", "", listed(bench_names()),
         [&](const auto& text) { plan.kind = static_cast<bench::Kind>(choose(text, bench_names())); })
      ->required()
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  option(command, "-m,--message-size", "[MIN:]MAX",
         "Sizes in bytes, doubling; K and M are allowed (default 8:4M)",
         [&](const auto& text) { read_sizes(text, plan); });
  option(command, "-i,--iterations", "N", "Timed calls a size (default 3 up to 4 KiB, then 1)",
         [&](const auto& text) { plan.iterations = parse_count(text, 1, 10'000); });
  option(command, "-x,--warmup", "N", "Untimed calls a size (default: one, of at most 16 KiB)",
         [&](const auto& text) { plan.warm_ups = static_cast<int>(parse_count(text, 0, 10'000)); });
  option(command, "--type", "TYPE", type_help, [&](const auto& text) { plan.type = parse_type(text); });
  option(command, "--op", "OPERATOR", operator_help,
         [&](const auto& text) { plan.op = parse_operator(text); });
  option(command, "--communicators", "K",
         "Runs K disjoint communicators (rank mod K), alone and then at once",
         [&](const auto& text) { plan.communicators = parse_count(text, 1, max_ranks / 2); });
  command.add_flag("--overlap", plan.overlap, "Runs the non-blocking form beside a sleep as long as itself");
  command.add_flag("--json", bench.json, "Prints JSON in place of the table");
  add_run_options(command, bench.run);
  command.get_option("-n")->required();
  command.get_option("--compute")->description("none: a benchmark charges no compute");
  bench.run.job.compute = launch::Compute::none;
}

// They are read in the order given, for each belongs to the --pattern before it.
void add_pattern_options(CLI::App& command, std::vector<PatternOptions>& patterns) {
  const auto add = [&](const char* name, const char* value, const std::string& help,
                       const std::function<void(const std::string&)>& read) {
    option(command, name, value, help, read)->trigger_on_parse();
  };
  add("--pattern", "NAME", listed(pattern_names()) + "; may be repeated", [&](const auto& text) {
    if (patterns.back().name) patterns.emplace_back();
    patterns.back().name = choose(text, pattern_names());
  });
  add("--size", "BYTES", "Of a message, a flow or a collective's vector (default 4KiB)",
      [&](const auto& text) {
        patterns.back().bytes = parse_size(text);
        if (patterns.back().bytes > abi::max_length) refuse("'{}' is too long; give less than 1 TiB", text);
      });
  add("--count", "N", "Flows from each sender, or calls in each group (default 1)",
      [&](const auto& text) { patterns.back().count = parse_count(text, 1, 1'000'000'000); });
  add("--load", "SHARE", "Runs an open loop at this share of link cycles, such as 0.5",
      [&](const auto& text) { patterns.back().load = parse_number(text, 0.0001, 1); });
  add("--type", "TYPE", type_help, [&](const auto& text) { patterns.back().type = parse_type(text); });
  add("--op", "OPERATOR", operator_help,
      [&](const auto& text) { patterns.back().op = parse_operator(text); });
  add("--groups", "N", "Groups of random ranks that run the collective at once (default 1, of all ranks)",
      [&](const auto& text) { patterns.back().groups = parse_count(text, 1, max_hosts); });
  add("--members", "N", "Ranks of a group (default: -n over --groups)",
      [&](const auto& text) { patterns.back().members = parse_count(text, 2, max_hosts); });
}

void add_traffic_options(CLI::App& command, TrafficOptions& traffic) {
  option(command, "FILE", "", "Flows (source, destination, bytes, start) or a GOAL schedule",
         [&](const auto& text) { traffic.file = text; })
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add_pattern_options(command, traffic.patterns);
  option(command, "--duration", "TIME",
         "For which open loops are measured, as in 50us (default) or 10000cycles",
         [&](const auto& text) { traffic.duration = parse_span(text); });
  option(command, "--warmup", "TIME", "For which they run before that (default 10us)",
         [&](const auto& text) { traffic.warm_up = parse_span(text); });
  command.add_flag("--json", traffic.json, "Prints JSON in place of the table");
  add_simulation_options(command, traffic.run, max_hosts);
}

// `word` may carry its value, as --seed=2 and -n4 do.
void check_option(const CLI::App& command, const std::string& word) {
  const bool has_number = word.size() > 2 && std::isdigit(static_cast<unsigned char>(word[2])) != 0;
  const std::string name = word.substr(0, has_number               ? 2
                                          : word.starts_with("--") ? word.find('=')
                                                                   : word.size());
  if (command.get_option_no_throw(name) != nullptr) return;
  Arguments names;
  for (const CLI::Option* each : command.get_options()) {
    if (!each->get_positional()) names.push_back(each->get_name());
  }
  const Words valid(names.begin(), names.end());
  refuse("unknown option '{}'{}; `{}{}` takes {}", name, suggestion(name, valid),
         command.get_parent() != nullptr ? "weir " : "", command.get_name(), listed(valid));
}

// Respells mpiexec's options for CLI11, and moves the program and its arguments, if `command` takes any, out.
Arguments take_program(const CLI::App& command, Arguments& arguments) {
  const Words single_dash{"-ppn", "-env", "-genv", "-help", "-version"};
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    std::string& word = arguments[i];
    if (command.get_name() == "run" && (word == "--" || !word.starts_with('-'))) {
      Arguments program(arguments.begin() + i + (word == "--" ? 1 : 0), arguments.end());
      arguments.resize(i);
      return program;
    }
    if (word == "-np" || word == "--np") word = "-n";
    if (std::ranges::count(single_dash, word) > 0) word.insert(0, "-");
    if (const CLI::Option* known = command.get_option_no_throw(word)) {
      i += known->get_positional() || known->get_expected_min() == 0 ? 0 : known->get_type_size_min();
    } else if (word.starts_with('-')) {
      check_option(command, word);
    }
  }
  return {};
}

const CLI::App& find_command(CLI::App& weir, std::string& name) {
  Words built;
  for (const CLI::App* command : weir.get_subcommands({})) built.push_back(command->get_name());
  name = reading("command", [&] { return choose_built(name, built, {"compare", "report", "sweep", "hw"}); });
  return *weir.get_subcommand(name);
}

}  // namespace

Request parse_command_line(Arguments arguments) {
  if (std::filesystem::path(arguments.at(0)).filename() == "mpiexec") {
    arguments[0] = "run";
  } else {
    arguments.erase(arguments.begin());
  }

  CLI::App weir("Runs MPI programs on a cycle-accurate network whose switches compute collectives.", "weir");
  weir.footer("Example:\n  weir run -n 64 ./app input.dat");
  weir.set_version_flag("--version", "weir " WEIR_VERSION);

  RunOptions run;
  CLI::App& run_command = *weir.add_subcommand("run", "Runs an MPI program, as mpiexec does");
  run_command.footer(
      "After the options come the PROGRAM and its own arguments. -n is 1 unless given.\n\n"
      "Example:\n  weir run -n 64 --platform torus-2d --set link.latency=50ns --out results ./app input.dat");
  run_command.set_version_flag("--version", weir.version());
  add_run_options(run_command, run);

  BenchOptions bench;
  CLI::App& bench_command =
      *weir.add_subcommand("bench", "Times and validates a collective over a range of sizes");
  bench_command.footer("Example:\n  weir bench allreduce -n 128 -m 8:64K --collectives mpich");
  add_bench_options(bench_command, bench);

  InfoOptions info;
  CLI::App& info_command =
      *weir.add_subcommand("info", "Lists presets, switches and keys, or resolves a platform");
  info_command.footer("Example:\n  weir info --platform dragonfly --set link.latency=200ns -n 256");
  add_machine_options(info_command, info.machine, max_hosts);
  info_command.add_flag("--json", info.json, "Prints JSON in place of the text");

  TrafficOptions traffic;
  traffic.run.job.command = arguments;
  CLI::App& traffic_command = *weir.add_subcommand(
      "traffic", "Runs flows, a GOAL schedule or patterns on the fabric, with no processes");
  traffic_command.footer(
      "--size to --members belong to the --pattern before them. With a file, -n is what it needs unless "
      "given.\n\n"
      "Example:\n  weir traffic -n 64 --pattern uniform --load 0.5 --size 1KiB --pattern allreduce --count "
      "10");
  add_traffic_options(traffic_command, traffic);

  if (arguments.empty()) arguments.emplace_back("--help");
  if (arguments[0].starts_with('-')) {
    check_option(weir, arguments[0]);
  } else {
    run.job.command = take_program(find_command(weir, arguments[0]), arguments);
  }
  try {
    std::ranges::reverse(arguments);
    weir.require_subcommand(1)->parse(arguments);
  } catch (const CLI::Success& printed) {
    return Exit{weir.exit(printed)};
  } catch (const CLI::ParseError& error) {
    refuse("{}; see --help", error.what());
  }

  if (info_command) {
    info.resolves = info_command.parse_order().size() > info_command.count("--json");
    return info;
  }
  if (traffic_command) return traffic;
  if (bench_command) {
    check(bench, bench_command.count("--op") > 0);
    return bench;
  }
  if (run.job.command.empty()) refuse("no program to run; for example: weir run -n 4 ./app");
  return run;
}

}  // namespace weir::cli
