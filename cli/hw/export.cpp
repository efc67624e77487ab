#include "cli/hw/export.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "cli/hw/export_files.hpp"
#include "cli/hw/export_vectors.hpp"
#include "cli/hw/hw.hpp"
#include "cli/simulate.hpp"
#include "cli/streams.hpp"
#include "cli/waves.hpp"
#include "rtl-sim/design/cache.hpp"
#include "rtl-sim/design/scratch.hpp"
#include "rtl-sim/platform/folders.hpp"
#include "rtl-sim/platform/ranges.hpp"
#include "rtl-sim/platform/resolve.hpp"
#include "rtl-sim/platform/words.hpp"

namespace weir::cli {
namespace {

namespace fs = std::filesystem;

struct ExportOptions {
  design::Design design;
  fs::path folder;
  bool overwrite = false;
  RunOptions run;
  std::vector<std::string> switches;
};

void check_folder(const fs::path& folder, bool overwrite) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    if (!fs::exists(folder / export_mark))
      refuse("--out: '{}' exists, and is no earlier export; name another folder", folder.string());
    if (!overwrite)
      refuse("--out: '{}' holds an earlier export; name another folder, or add --overwrite", folder.string());
  }
  fs::path above = fs::absolute(folder);
  while (!fs::exists(above)) above = above.parent_path();
  if (access((above / "").c_str(), W_OK) != 0)
    refuse("--out: cannot write in '{}': {}", above.string(), std::strerror(errno));
}

// Two switches. The root of a tree has a child on every port that can have one, and so uses every ALU, and
// its other ports lead to the second switch, which has a parent.
void plan_exercise(RunOptions& run, const design::Design& design, const fs::path& graph) {
  const hw::Configuration& shape = design.shape;
  constexpr unsigned most_short_bytes = 256, most_long_packets = 10;
  const unsigned at_root = std::min(shape.child_ports, shape.hosts) - 1;
  const unsigned at_child = std::min(at_root, shape.hosts - at_root);
  design::write_file(graph, fmt::format("weir-graph 1\nswitch root {}\nswitch child {}\nlink root child {}\n",
                                        at_root, at_child, shape.ports - at_root));
  run.machine.ranks = at_root + at_child;
  run.machine.assignments.emplace_back("topology.kind=graph");
  run.machine.assignments.push_back("topology.file=" + graph.string());
  run.job.command = {
      weir_root() / "libexec/weir-exercise", std::to_string(shape.operators), std::to_string(shape.types),
      std::to_string(std::min(shape.group_slots * shape.slot_bytes, most_short_bytes)),
      std::to_string(std::min(shape.window_slots + 2, most_long_packets) * shape.packet_bytes)};
  for (const design::CustomOperator& custom : design.custom)
    run.job.command.insert(run.job.command.end(), {custom.name, design::twin_library(custom)});
}

struct Recording {
  Files vectors;
  std::string caveat;  // a sentence on the ports that they leave untested, if any
};

// Runs the job, and records the switches that are named.
Recording record(RunOptions run, const Machine& machine, const std::vector<std::string>& names) {
  std::map<manager::SwitchId, VectorRecorder> recorders;
  for (const std::string& name : names) {
    const manager::SwitchId id = reading("--switch", [&] { return find_switch(machine.network, name); });
    run.job.recorders[id] = &recorders.try_emplace(id, machine.platform.design().shape).first->second;
  }
  run.job.compute = launch::Compute::none;
  run.set_mode("switch");
  const Summary summary = simulate(run, machine);
  if (summary.outcome.exit_status != 0) {
    show(stderr, summary.text());
    throw std::runtime_error("the run for the vectors failed, so nothing was exported");
  }

  Files vectors;
  std::set<unsigned> untested = recorders.begin()->second.idle_ports();
  for (const auto& [id, recorder] : recorders) {
    const manager::Switch& target = machine.network.switches[id];
    const std::set<unsigned> idle = recorder.idle_ports();
    std::erase_if(untested, [&](unsigned port) { return !idle.contains(port); });
    if (idle.size() == target.peers.size())
      refuse("no packet crosses {} in this run, so it would test nothing; choose another --switch",
             target.name);
    vectors["vectors/" + file_stem(target) + ".txt"] = recorder.text();
  }
  if (untested.empty()) return {vectors};
  return {vectors, fmt::format(" The vectors have no packet on these ports: {}.", as_ranges(untested))};
}

int execute(ExportOptions options, const Command& command) {
  RunOptions& run = options.run;
  MachineOptions& asked = run.machine;
  if (command.was_given("CONFIG"))
    asked.assignments.insert(asked.assignments.begin(),
                             "switch.configuration=" + design::as_line(options.design));
  const design::Design design = platform::resolve(asked.platform, asked.assignments).design();
  if (options.folder.empty()) options.folder = fmt::format("weir-{}", design.shape.name);
  check_folder(options.folder, options.overwrite);

  const bool has_program = !run.job.command.empty();
  const std::string program = has_program ? fmt::format("`{}`", fmt::join(run.job.command, " "))
                                          : "an MPI program that tries each operator and type";
  for (const char* name : {"-n", "--ppn", "--placement", "--switch"}) {
    if (!has_program && command.was_given(name)) refuse("{} needs a program, after --", name);
  }
  const design::Scratch scratch;
  if (!has_program) plan_exercise(run, design, scratch.path() / "graph");
  if (options.switches.empty()) options.switches = {"rank:0"};
  if (!has_program) options.switches.push_back(fmt::format("rank:{}", asked.ranks - 1));

  const Machine machine(asked);
  require_rtl(machine);
  const auto [vectors, caveat] = record(run, machine, options.switches);
  const Files files =
      export_files({design, machine.platform.switches.cycle,
                    fmt::format("{} ({}).{}", program, machine.description(), caveat), vectors});
  check_folder(options.folder, options.overwrite);
  for (const auto& [name, text] : files) {
    fs::create_directories((options.folder / name).parent_path());
    design::write_file(options.folder / name, text);
  }
  fmt::print("Exported the {} switch to {}. Read its README.md, and run `make` there to test it.{}\n",
             design.shape.name, options.folder.string(), caveat);
  return 0;
}

}  // namespace

Action declare_export(Command& command) {
  const auto options = std::make_shared<ExportOptions>();
  command.footer(
      "The testbench's vectors come from a program that tries all that the switch can do, or from the MPI "
      "PROGRAM after --.\n\n"
      "Examples:\n  weir hw export tiny --out board && make -C board\n"
      "  weir hw export mine.toml -n 64 --switch leaf0 --switch spine0 -- ./app input.dat");
  add_design_argument(command, options->design);
  command.option("--out", "DIR", "The folder to make (default: weir-NAME)", [=](const auto& text) {
    if (text.empty()) refuse("the folder's name is empty");
    options->folder = text;
  });
  command.flag("--overwrite", "Lets it replace the files of an earlier export", options->overwrite);
  command.option(
      "--switch", "SWITCH", "Whose part in the program's run is recorded (default: rank:0); may be repeated",
      [=](const auto& text) { options->switches.push_back(text); }, Command::Repeats::in_order);
  add_machine_options(command, options->run.machine, max_ranks);
  command.take_program(options->run.job.command);
  return [options, &command] { return execute(*options, command); };
}

}  // namespace weir::cli
